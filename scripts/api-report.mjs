import { ENTRY_POINTS, membersOf } from './public-api.mjs';

const OPENING = `// The public API, made by "npm run generate". A line that changes or goes may break users' programs:
// see docs/compatibility.md.`;

/** The text of api.txt: every declaration without its comments, so that only a change of shape shows. */
export function apiReport({ ts, declarations }) {
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const print = ({ node }) => {
    const { modifiers, name, typeParameters, heritageClauses } = node;
    const shown = ts.isClassDeclaration(node)
      ? ts.factory.createClassDeclaration(modifiers, name, typeParameters, heritageClauses, membersOf(ts, node))
      : node;
    return printer
      .printNode(ts.EmitHint.Unspecified, shown, node.getSourceFile())
      .replace(/^(export )?(declare )?/, '');
  };
  const section = (heading, entry) => [
    `// ${heading}`,
    ...declarations.filter((one) => one.entry === entry).map(print),
  ];
  const sections = Object.keys(ENTRY_POINTS).flatMap((entry) => section(`Exported by ${entry}`, entry));
  return `${[OPENING, ...sections].join('\n\n')}\n`;
}
