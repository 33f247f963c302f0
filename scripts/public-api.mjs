// What users can reach from the package's entry points, read from the declaration files that they get.
import { join, relative, sep } from 'node:path';

export const TSC = join(import.meta.dirname, '../node_modules/typescript/bin/tsc');

export const ENTRY_POINTS = { 'cdk8s-flotilla': 'lib/index.d.ts', 'cdk8s-flotilla/testing': 'lib/testing/index.d.ts' };

/**
 * From a build folder: `declarations`, sorted by name, each with its `node`, its `file` below lib/ and the `entry` that exports it, if one
 * does; and `resolve`, which finds the declaration that an identifier names.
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
  const add = (named) => {
    if (!named || found.has(named.node)) return;
    const file = relative(join(folder, 'lib'), named.node.getSourceFile().fileName).replaceAll(sep, '/');
    found.set(named.node, { ...named, file });
    const visit = (node) => {
      if (ts.isIdentifier(node)) add(nodeOf(checker.getSymbolAtLocation(node)));
      node.forEachChild(visit);
    };
    visit(named.node);
  };
  for (const [entry, path] of Object.entries(ENTRY_POINTS)) {
    for (const symbol of checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(join(folder, path))),
    )) {
      const named = nodeOf(symbol);
      if (!named) throw new Error(`${entry} exports ${symbol.name}, which has no public declaration`);
      add(named);
      found.get(named.node).entry ??= entry;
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
