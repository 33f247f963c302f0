import { folderWith } from './folders';
import { runIn, succeeded } from './installed';

/** A git repository on the branch main, with these files in its first commit. */
export function repositoryWith(files: Record<string, string> = {}) {
  const root = folderWith(files);
  const git = (...args: string[]) => succeeded(runIn(root, 'git', args));
  const commit = () => {
    git('add', '--all');
    git('commit', '--quiet', '--allow-empty', '--message=change');
  };
  git('init', '--quiet', '--initial-branch=main');
  commit();
  return { root, git, commit };
}

/** Does something with another working directory. */
export async function inFolder<T>(folder: string, action: () => Promise<T>): Promise<T> {
  const before = process.cwd();
  process.chdir(folder);
  try {
    return await action();
  } finally {
    process.chdir(before);
  }
}
