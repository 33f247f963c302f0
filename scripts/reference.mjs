// docs/reference/: a page for each folder of lib/ that users' types come from.
import { posix } from 'node:path';
import { membersOf } from './public-api.mjs';

const FOLDER = 'docs/reference';
const NOTICE = '<!-- Made by "npm run generate" from the TSDoc in lib/. Edit that, not this. -->';
const LIMITS = {
  minimum: 'At least',
  maximum: 'At most',
  minLength: 'Shortest',
  maxLength: 'Longest',
  pattern: 'Matches',
};

const pageOf = ({ file }) => `${posix.dirname(file).split('/').slice(0, 2).join('/')}.md`;
const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const oneLine = (text) => text.replace(/\s+/g, ' ').trim();
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => (rows.length > 0 ? [head, head.map(() => '---'), ...rows].map(row).join('\n') : '');
const paragraphs = (parts) => `${parts.filter(Boolean).join('\n\n')}\n`;
/** Outside code spans, `<name>` would be read as HTML and vanish. */
const prose = (text) => oneLine(text).replace(/`[^`]*`|</g, (found) => (found === '<' ? '&lt;' : found));

class PageWriter {
  constructor({ ts, resolve }, page) {
    Object.assign(this, { ts, resolve, page });
  }

  link(declaration) {
    const page = pageOf(declaration);
    const path = page === this.page ? '' : posix.relative(posix.dirname(this.page), page);
    return `[${declaration.name}](${path}#${declaration.name.toLowerCase()})`;
  }

  /** Source text, with each of our types as a link. */
  linked(node) {
    const { text } = node.getSourceFile();
    const plain = (from, to) => {
      const bare = text.slice(from, to).replace(/\/\*[\s\S]*?\*\/|\b(?:readonly|export|declare) /g, '');
      return bare.replace(/[\\`*_[\]<]/g, '\\$&').replace(/;(\s*\})/g, '$1');
    };
    let result = '';
    let done = node.getStart();
    const visit = (child) => {
      const isName = this.ts.isIdentifier(child) && child.parent.name !== child;
      const target = isName && this.resolve(child);
      const standsFor =
        isName &&
        this.ts
          .findAncestor(child, this.ts.isInterfaceDeclaration)
          ?.typeParameters?.find(({ name }) => name.text === child.text)?.default;
      if (target || standsFor) {
        result += plain(done, child.getStart()) + (target ? this.link(target) : this.linked(standsFor));
        done = child.end;
      }
      child.forEachChild(visit);
    };
    visit(node);
    return oneLine(result + plain(done, node.end)).replace(/;$/, '');
  }

  docOf(node) {
    const doc = node.jsDoc?.at(-1);
    const text = (comment) => oneLine(this.ts.getTextOfJSDocComment(comment) ?? '');
    const tags = Object.fromEntries((doc?.tags ?? []).map((tag) => [tag.tagName.text, text(tag.comment)]));
    const rules = [
      'secret' in tags && '**Secret.**',
      tags.format && `Format: [${tags.format}](${posix.relative(posix.dirname(this.page), 'README.md')}#formats).`,
      ...Object.entries(LIMITS).map(([tag, words]) => tag in tags && `${words}: ${code(tags[tag])}.`),
    ];
    const given = tags.default && (tags.default.startsWith('-') ? prose(tags.default.slice(1)) : code(tags.default));
    return { text: [prose(text(doc?.comment)), ...rules].filter(Boolean).join(' '), given };
  }

  /** An interface's members with those that it inherits, which a user need not tell apart. */
  fieldsOf(node) {
    const own = membersOf(this.ts, node.type ?? node);
    const inherited = this.basesOf(node, true).flatMap((base) => this.fieldsOf(this.resolve(base.expression).node));
    const names = new Set(own.map(({ name }) => name?.getText()));
    return [...own, ...inherited.filter(({ name }) => !names.has(name?.getText()))];
  }

  /** The base types whose fields can, or cannot, be listed in place. */
  basesOf(node, listed) {
    return (node.heritageClauses ?? [])
      .flatMap(({ types }) => types)
      .filter((base) => this.hasFields(this.resolve(base.expression)?.node) === listed);
  }

  hasFields(node) {
    return Boolean(
      node && (this.ts.isInterfaceDeclaration(node) || (node.type && this.ts.isTypeLiteralNode(node.type))),
    );
  }

  fieldRows(member, prefix = '') {
    const name = prefix + (member.name ? (member.name.text ?? member.name.getText()) : '*');
    const { text, given } = this.docOf(member);
    const nested = member.type && this.ts.isTypeLiteralNode(member.type);
    const type = nested ? 'a map' : this.linked(this.ts.isMethodSignature(member) ? member : member.type);
    const required = member.name && !member.questionToken;
    const own = [code(name), type, required ? 'required' : (given ?? ''), text];
    return [own, ...(nested ? member.type.members.flatMap((one) => this.fieldRows(one, `${name}.`)) : [])];
  }

  body({ node }) {
    const { ts } = this;
    if (this.hasFields(node)) {
      const others = this.basesOf(node, false).map((base) => `It also has the fields of ${this.linked(base)}.`);
      const rows = this.fieldsOf(node).flatMap((member) => this.fieldRows(member));
      return [...others, table(['Field', 'Type', 'Default', 'Meaning'], rows)];
    }
    if (!ts.isClassDeclaration(node)) return [this.linked(ts.isTypeAliasDeclaration(node) ? node.type : node)];
    const rows = membersOf(ts, node).map((member) => [this.linked(member), this.docOf(member).text]);
    const bases = this.basesOf(node, false).filter((base) => !this.resolve(base.expression));
    return [...bases.map((base) => `Extends ${this.linked(base)}.`), table(['Member', 'Meaning'], rows)];
  }

  section(declaration) {
    return [`## ${declaration.name}`, this.docOf(declaration.node).text, ...this.body(declaration)];
  }
}

function indexPage(api, formats) {
  const writer = new PageWriter(api, 'README.md');
  const values = api.declarations.filter(
    ({ node }) => api.ts.isClassDeclaration(node) || api.ts.isFunctionDeclaration(node),
  );
  const exported = (entry) =>
    table(
      ['Name', 'What it is'],
      values.filter((one) => one.entry === entry).map((one) => [writer.link(one), writer.docOf(one.node).text]),
    );
  return paragraphs([
    NOTICE,
    '# Reference',
    'Every class and function, with its props. A field named `*` stands for any other key. A field marked **Secret** ' +
      'never reaches the tree: see [secrets](../secrets.md).',
    ...[...new Set(values.flatMap(({ entry }) => entry ?? []))]
      .sort()
      .flatMap((entry) => [`## ${entry}`, exported(entry)]),
    '## Formats',
    table(
      ['Format', 'The text must be'],
      Object.entries(formats).map(([name, { expected }]) => [code(name), prose(expected).replaceAll('*', '\\*')]),
    ),
  ]);
}

/** The pages by path. */
export function referencePages(api, formats) {
  const rank = ({ node }) => Number(!api.ts.isClassDeclaration(node));
  const pages = [...new Set(api.declarations.map(pageOf))].map((page) => {
    const writer = new PageWriter(api, page);
    const own = api.declarations.filter((one) => pageOf(one) === page).sort((a, b) => rank(a) - rank(b));
    const back = `[All classes and functions](${posix.relative(posix.dirname(page), 'README.md')})`;
    const title = `# Reference: ${page.replace(/\.md$/, '')}`;
    return [`${FOLDER}/${page}`, paragraphs([NOTICE, title, back, ...own.flatMap((one) => writer.section(one))])];
  });
  return Object.fromEntries([[`${FOLDER}/README.md`, indexPage(api, formats)], ...pages]);
}
