import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../support/installed';

export interface FieldRow {
  /** As the page writes it, with one choice of its braces. */
  name: string;
  /** Matches the names of the leaves that it stands for. */
  pattern: RegExp;
  /** Whether it speaks of a block that many modules have. */
  shared: boolean;
  verdict: string;
}

function expand(name: string): string[] {
  const inner = /\{([^{}]*)\}/.exec(name);
  return inner ? [...new Set(inner[1]!.split(',').flatMap((one) => expand(name.replace(inner[0], one))))] : [name];
}

/** The fields that the tables of a page, or of one section, name. A table's heading says which block they are in. */
export function documentedFields(page = 'migrating-from-furyctl', section = ''): FieldRow[] {
  const sections = readFileSync(join(ROOT, `docs/${page}.md`), 'utf8').split('\n## ');
  return sections
    .filter((text) => text.startsWith(section))
    .join('\n')
    .split('\n\n')
    .flatMap((block) => {
      const heading = /^\| Field(?: of (every )?`(\S+)`)? +\|/.exec(block);
      if (!heading) return [];
      const [, every, parent] = heading;
      const rows = block.split('\n').slice(2);
      return rows.flatMap((row) => {
        const [, names = '', verdict = ''] = row.split('|').map((cell) => cell.trim());
        return [...names.matchAll(/`(\S+)`/g)]
          .flatMap(([, written]) => expand(written!))
          .map((field) => {
            const name = parent ? `${parent}.${field}` : field;
            const path = name.replace(/[.[\]]/g, '\\$&').replaceAll('*', '[^.]+');
            return { name, pattern: new RegExp(`${every ? '' : '^'}\\.${path}$`), shared: Boolean(every), verdict };
          });
      });
    });
}

/** What the page says of a leaf. A module's own row wins over that of a shared block. */
export function rowOf(rows: readonly FieldRow[], leaf: string): FieldRow | undefined {
  const matching = rows.filter(({ pattern }) => pattern.test(leaf));
  return matching.find(({ shared }) => !shared) ?? matching[0];
}
