// What users can reach from the package's entry points, read from the declaration files that they get.
import { join, relative, sep } from 'node:path';

export const TSC = join(import.meta.dirname, '../node_modules/typescript/bin/tsc');

const MAIN = 'cdk8s-flotilla';
const TESTING = 'cdk8s-flotilla/testing';
const FOR_AUTHORS = ['Addon', 'AddonRules'];

export const ENTRY_POINTS = {
  [MAIN]: 'lib/index.d.ts',
  'cdk8s-flotilla/addon': 'lib/addon/index.d.ts',
  [TESTING]: 'lib/testing/index.d.ts',
};

/**
 * From a build folder: `declarations`, sorted by name, each with its `node`, its `file` below lib/, the first `entry` that
 * exports it, and the entries that it is `usedBy` but not listed in; and `resolve`, which finds the declaration that an identifier names.
 */
export async function readPublicApi(folder) {
  // TypeScript 7 has no compiler API, so this borrows the older one that the schema generator runs on.
  const { ts } = await import('ts-json-schema-generator');
  const roots = Object.values(ENTRY_POINTS).map((path) => join(folder, path));
  const program = ts.createProgram(roots, { noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const found = new Map();
  const nodeOf = (symbol) => {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const node = target?.declarations?.[0];
    const statement = node && ts.isVariableDeclaration(node) ? node.parent.parent : node;
    return statement?.parent && ts.isSourceFile(statement.parent) ? { node: statement, name: target.name } : undefined;
  };
  const add = ({ node, name }) => {
    const file = relative(join(folder, 'lib'), node.getSourceFile().fileName).replaceAll(sep, '/');
    if (!found.has(node)) found.set(node, { node, name, file, usedBy: [] });
    return found.get(node);
  };
  const exportsOf = (path) => {
    const source = program.getSourceFile(join(folder, path));
    return source.statements
      .flatMap((statement) => statement.exportClause?.elements ?? [])
      .map(({ name }) => {
        const named = nodeOf(checker.getSymbolAtLocation(name));
        if (!named) throw new Error(`${path} exports ${name.text}, which has no public declaration`);
        return add(named);
      });
  };
  const exported = Object.entries(ENTRY_POINTS).map(([entry, path]) => [entry, exportsOf(path)]);
  for (const [entry, own] of exported) for (const one of own) one.entry ??= entry;
  for (const [entry, own] of exported) {
    // The main entry point leaves out what only authors of add-ons need, and the testing one what the others have.
    const isElsewhere = (one) =>
      entry === MAIN ? FOR_AUTHORS.includes(one.name) : entry === TESTING && (one.entry ?? entry) !== entry;
    const reached = new Set(own);
    const visit = (node) => {
      const named = ts.isIdentifier(node) && nodeOf(checker.getSymbolAtLocation(node));
      if (named && !isElsewhere(add(named))) reached.add(add(named));
      node.forEachChild(visit);
    };
    // A Set's iterator also visits what is added on the way.
    for (const one of reached) {
      visit(one.node);
      if (!own.includes(one)) one.usedBy.push(entry);
      if (entry === MAIN || !one.entry) one.entry = entry;
    }
  }
  const key = ({ name, file }) => `${name} ${file}`;
  return {
    ts,
    declarations: [...found.values()].sort((a, b) => (key(a) < key(b) ? -1 : 1)),
    resolve: (identifier) => found.get(nodeOf(checker.getSymbolAtLocation(identifier))?.node),
  };
}

/** The members that users may touch. */
export function membersOf(ts, node) {
  return (node.members ?? []).filter(
    (member) => !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private) && member.name?.text !== '#private',
  );
}
