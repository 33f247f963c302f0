import { readdirSync, readFileSync, statSync } from 'node:fs';
import { ConfigError } from '../../base/diagnostics';

/** An output folder, on disk or in git. Paths are relative to it, with forward slashes. */
export interface StoredTree {
  /** As messages name it. */
  readonly label: string;
  /** The names in a folder, those of folders with a trailing slash; none if it does not exist. */
  list(folder: string): readonly string[];
  read(path: string): string;
}

/** Every file below a folder, by its path from there. */
export function filesBelow(tree: StoredTree, folder: string): string[] {
  return tree
    .list(folder)
    .flatMap((name) => (name.endsWith('/') ? filesBelow(tree, folder + name).map((path) => name + path) : [name]));
}

export function treeOnDisk(root: string): StoredTree {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    const fix = 'name a folder that flotilla synth wrote';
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
    read: (path) => readFileSync(`${root}/${path}`, 'utf8'),
  };
}
