import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { foldersUpFrom, repositoryRoot } from './repository';

/** The patterns of one ignore file, and the folder from which they count. */
interface Rules {
  readonly base: string;
  readonly patterns: Ignore;
}

/** What a repository's own ignore files exclude in one folder. The user's global one is not read: others do not have it. */
export class GitIgnores {
  private constructor(
    private readonly folder: string,
    /** Outermost first. */
    private readonly rules: readonly Rules[],
  ) {}

  static at(folder: string): GitIgnores {
    const root = repositoryRoot(folder);
    const above = foldersUpFrom(folder);
    const folders = root === undefined ? above : above.slice(0, above.indexOf(root) + 1);
    const excluded = root === undefined ? [] : rulesOf(root, '.git/info/exclude');
    return new GitIgnores(resolve(folder), [...excluded, ...folders.toReversed().flatMap((one) => rulesOf(one))]);
  }

  /**
   * For a folder that the input names, which is read even if git ignores it. Patterns such as `.env` still count inside,
   * except in an installed package.
   */
  static inNamed(folder: string): GitIgnores {
    const path = resolve(folder);
    if (path.split(sep).includes('node_modules')) return new GitIgnores(path, []);
    const here = GitIgnores.at(path);
    // Whether the rules exclude the folder or, as `vendor/*` does, whatever is in it.
    const matchAll = (rules: readonly Rules[]): boolean => new GitIgnores(path, rules).matches('any name', false);
    if (!matchAll(here.rules)) return here;
    const moved = here.rules.map(({ patterns }) => ({ base: path, patterns }));
    return new GitIgnores(
      path,
      moved.filter((rules) => !matchAll([rules])),
    );
  }

  below(name: string): GitIgnores {
    const folder = join(this.folder, name);
    return new GitIgnores(folder, [...this.rules, ...rulesOf(folder)]);
  }

  /** Whether a file or folder in this folder is ignored. As in git, one that has been added all the same is not. */
  excludes(name: string, isFolder: boolean): boolean {
    if (!this.matches(name, isFolder)) return false;
    const args = ['--literal-pathspecs', 'ls-files', '--error-unmatch', '--', name];
    return spawnSync('git', args, { cwd: this.folder, stdio: 'ignore' }).status !== 0;
  }

  private matches(name: string, isFolder: boolean): boolean {
    for (const { base, patterns } of this.rules.toReversed()) {
      const path = relative(base, join(this.folder, name)).replaceAll(sep, '/');
      const { ignored, unignored } = patterns.test(isFolder ? `${path}/` : path);
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** Whether git ignores a file, which need not exist. */
export function isGitIgnored(file: string): boolean {
  const path = resolve(file);
  return GitIgnores.at(dirname(path)).excludes(basename(path), false);
}

function rulesOf(base: string, name = '.gitignore'): Rules[] {
  const file = join(base, name);
  if (!existsSync(file)) return [];
  return [{ base, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, 'utf8')) }];
}
