import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { posix, relative, resolve, sep } from 'node:path';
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

/** A folder as it is in a commit of the repository around it. It is empty if the commit does not have it. */
export function treeInGit(ref: string, folder: string): StoredTree {
  const git = gitIn(folder, ref);
  const commit = git(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])
    .toString()
    .trim();
  const blobs = new Map<string, string>();
  const folders = new Map<string, Set<string>>();
  for (const line of git(['ls-tree', '-r', '-z', commit]).toString().split('\0')) {
    const [, id, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(line) ?? [];
    if (!id || !path) continue;
    blobs.set(path, id);
    let parent = '';
    for (const name of path.split(/(?<=\/)/)) {
      folders.set(parent, (folders.get(parent) ?? new Set<string>()).add(name));
      parent += name;
    }
  }
  const content = readBlobs([...new Set(blobs.values())], git);
  return {
    label: `${ref}:${posix.join(...relative('.', resolve(folder)).split(sep))}`,
    list: (path) => [...(folders.get(path) ?? [])],
    read: (path) => content.get(blobs.get(path) ?? '')?.toString() ?? '',
  };
}

type Git = (args: readonly string[], input?: string) => Buffer;

function gitIn(cwd: string, ref: string): Git {
  return (args, input) => {
    try {
      return execFileSync('git', args, { cwd, input, stdio: 'pipe', maxBuffer: Number.POSITIVE_INFINITY });
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: Buffer };
      throw new ConfigError([
        {
          severity: 'error',
          message: `cannot read ${JSON.stringify(ref)} from git: ${stderr?.toString().trim() || message}`,
          fix: 'name a commit that this clone has; a shallow clone may have to fetch it first',
        },
      ]);
    }
  };
}

/** One process for all, and each content once: most files are the same on every cluster. */
function readBlobs(ids: readonly string[], git: Git): Map<string, Buffer> {
  const output = git(['cat-file', '--batch=%(objectsize)'], ids.map((id) => `${id}\n`).join(''));
  let offset = 0;
  return new Map(
    ids.map((id) => {
      const start = output.indexOf('\n', offset) + 1;
      const end = start + Number(output.toString('latin1', offset, start));
      offset = end + 1;
      return [id, output.subarray(start, end)];
    }),
  );
}
