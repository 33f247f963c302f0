import { execFileSync, spawnSync } from 'node:child_process';
import { ConfigError, type Reporter } from './diagnostics';

/** The files below a folder that differ from where this branch left `ref`, untracked ones too, by their path from it. */
export function changedFiles(folder: string, ref: string, report: Reporter): string[] {
  const git = new Git(folder, ref);
  const commit = mergeBase(git, ref, report);
  const tracked = git.text('diff', '--name-only', '--no-renames', '--relative', '-z', commit, '--', '.');
  return `${tracked}${git.text('ls-files', '--others', '-z')}`.split('\0').filter(Boolean);
}

/** What `ref` has gained since then is no part of this change, and would read as removed. */
export function mergeBase(git: Git, ref: string, report: Reporter): string {
  const tip = git.text('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`);
  // During a merge the files on disk come from both parents.
  const merging = git.optional('rev-parse', '--verify', '--quiet', 'MERGE_HEAD');
  const base = git.optional('merge-base', tip, 'HEAD', ...(merging ? [merging] : []));
  if (base === undefined) {
    report.warn(
      `this clone has no commit that HEAD and ${ref} share, so the tree is compared with the tip of ${ref}`,
      'in a shallow clone, run git fetch --unshallow',
    );
  } else if (base !== tip) {
    report.advise(
      `${ref} has commits that HEAD lacks, so the tree is compared with their merge base, ${base.slice(0, 12)}`,
    );
  }
  return base ?? tip;
}

/** Runs git in a folder. A failure throws a `ConfigError` that names the ref. */
export class Git {
  constructor(
    private readonly cwd: string,
    private readonly ref: string,
  ) {}

  text(...args: string[]): string {
    return this.run(args).toString().replace(/\n$/, '');
  }

  /** For a question to which git may have no answer. */
  optional(...args: string[]): string | undefined {
    const { status, stdout } = spawnSync('git', args, { cwd: this.cwd, encoding: 'utf8' });
    return status === 0 ? stdout.trim() : undefined;
  }

  /** The id of every file of a commit, by its path from the repository's root. */
  blobsOf(commit: string): Map<string, string> {
    const lines = this.text('ls-tree', '-r', '-z', '--full-tree', commit).split('\0');
    return new Map(
      lines.flatMap((line) => {
        const [, id, path] = /^\d+ blob (\w+)\t(.*)$/s.exec(line) ?? [];
        return id && path ? [[path, id] as const] : [];
      }),
    );
  }

  /** One process for all, and each content once: most files are the same on every cluster. */
  contentsOf(ids: readonly string[]): Map<string, Buffer> {
    const output = this.run(['cat-file', '--batch=%(objectsize)'], ids.map((id) => `${id}\n`).join(''));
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

  private run(args: readonly string[], input?: string): Buffer {
    try {
      return execFileSync('git', args, { cwd: this.cwd, input, stdio: 'pipe', maxBuffer: Number.POSITIVE_INFINITY });
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: Buffer };
      throw new ConfigError([
        {
          severity: 'error',
          message: `cannot read ${JSON.stringify(this.ref)} from git: ${stderr?.toString().trim() || message}`,
          fix: 'name a commit that this clone has; a shallow clone may have to fetch it first',
        },
      ]);
    }
  }
}
