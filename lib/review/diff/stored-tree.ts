import { readdirSync, readFileSync, statSync } from 'node:fs';
import { ConfigError } from '../../base/diagnostics';
import type { StoredTree } from '../../engines/tree-files';

export function treeOnDisk(root: string): StoredTree {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    const fix = 'run flotilla synth, or name the folder that it wrote';
    throw new ConfigError([{ severity: 'error', source: root, message: 'is not a folder', fix }]);
  }
  return {
    label: root,
    list(folder) {
      try {
        const entries = readdirSync(`${root}/${folder}`, { withFileTypes: true });
        return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
        throw error;
      }
    },
    read: (path) => readFileSync(`${root}/${path}`),
    root,
  };
}
