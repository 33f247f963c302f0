import { posix } from 'node:path';
import { ENTRY_POINTS } from './public-api.mjs';

const NOTICE = '// Made by "npm run generate": the types that this entry point\'s classes and functions use.';

export const typesFileOf = (entry) => posix.join(posix.dirname(ENTRY_POINTS[entry]), 'types.ts');

/** Each entry point's types.ts, so that users can name every type that they meet. */
export function typeExports({ declarations }) {
  for (const [index, { name, file }] of declarations.entries()) {
    const other = declarations[index + 1];
    if (other?.name === name) throw new Error(`${file} and ${other.file} both have a public ${name}: rename one`);
  }
  return Object.fromEntries(
    Object.keys(ENTRY_POINTS).map((entry) => {
      const path = typesFileOf(entry);
      const lines = declarations
        .filter(({ usedBy }) => usedBy.includes(entry))
        .map(({ name, file }) => {
          const from = posix.relative(posix.dirname(path), `lib/${file.replace(/\.d\.ts$/, '')}`);
          return `export type { ${name} } from '${from.startsWith('.') ? from : `./${from}`}';`;
        });
      return [path, `${[NOTICE, ...(lines.length > 0 ? lines : ['export {};'])].join('\n')}\n`];
    }),
  );
}
