import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { displayPath } from '../../base/user-files';
import { nameConfig } from '../../kernel/environment';
import type { Decoded } from './decode';
import type { Tree } from './discovery';
import type { RancherGitRepo } from './documents';

type Repo = Decoded<RancherGitRepo>;

/** Says which of the named folders each GitRepo means. One that means none is reported, and has no entry. */
export function checkoutsOf(repos: readonly Repo[], trees: readonly Tree[]): Map<Repo, readonly Tree[]> {
  const remotes = new Map(trees.map((tree) => [tree, remotesOf(tree.root)]));
  const addresses = [...new Set(repos.map(addressOf).filter(Boolean))];
  const exact = (address: string): Tree[] => trees.filter((tree) => remotes.get(tree)?.includes(address));
  const unclaimed = trees.filter((tree) => !addresses.some((address) => exact(address).includes(tree)));
  const pending = addresses.filter((address) => exact(address).length === 0);
  // A fork or a mirror has the repository's name, and so has the folder of a plain clone.
  const namesakes = (address: string): Tree[] => {
    const name = posix.basename(address);
    if (pending.some((other) => other !== address && posix.basename(other) === name)) return [];
    return unclaimed.filter((tree) =>
      [resolve(tree.root).toLowerCase(), ...(remotes.get(tree) ?? [])].some((one) => basename(one) === name),
    );
  };
  const nameless = unclaimed.filter(
    (tree) => remotes.get(tree)?.length === 0 && !pending.some((one) => namesakes(one).includes(tree)),
  );
  const lost = pending.filter((address) => namesakes(address).length === 0);
  const treesOf = (address: string): readonly Tree[] => {
    if (!address) return trees;
    return (
      [exact(address), namesakes(address), lost.length === 1 ? nameless : []].find((found) => found.length > 0) ?? []
    );
  };

  const result = new Map<Repo, readonly Tree[]>();
  for (const repo of repos) {
    const address = addressOf(repo);
    const own = treesOf(address);
    if (own.length === 0) {
      const named = trees.map(({ root }) => displayPath(root)).join(', ');
      const message = `needs a checkout of ${address || 'its repository'}${named && `, and none is among ${named}`}`;
      repo.report
        .at('spec', 'repo')
        .error(
          message,
          `name the top folder of that checkout too${address && `: a git clone, or a folder named ${posix.basename(address)}`}`,
        );
      continue;
    }
    const right = atRevision(
      repo,
      own,
      repos.filter((other) => addressOf(other) === address),
    );
    if (right.length > 0) result.set(repo, right);
  }
  return result;
}

/** The names that a checkout's top folder has had for those who cloned it. */
export function cloneNamesOf(root: string): string[] {
  return [basename(resolve(root)), ...remotesOf(root).map((address) => posix.basename(address))];
}

/** Work on another branch is normal, so a branch counts only where GitRepos of one repository name different ones. */
function atRevision(repo: Repo, trees: readonly Tree[], siblings: readonly Repo[]): readonly Tree[] {
  const [field, ref] = refOf(repo);
  const others = siblings.filter((other) => refOf(other)[1] !== ref);
  if (field === 'branch' && others.length === 0) return trees;
  const right = trees.filter(({ root }) => isAt(root, ref));
  if (right.length > 0) return right;
  const at = repo.report.at('spec', field);
  const fix = `check it out beside the other, as with git worktree add, and name that folder too`;
  const where = trees.map(({ root }) => displayPath(root)).join(', ');
  const isElsewhere = ({ root }: Tree): boolean =>
    (field === 'revision' && contentAt(root, ref) !== undefined) || others.some((other) => isAt(root, refOf(other)[1]));
  const open = trees.filter((tree) => !isElsewhere(tree));
  const rival = others.find(
    (other) => !trees.some(({ root }) => isAt(root, refOf(other)[1])) && sharePaths(repo, other),
  );
  if (open.length === 0) {
    at.error(`is ${ref}, and ${where} is at another revision`, fix);
  } else if (rival) {
    at.error(
      `is ${ref}, and ${nameConfig(rival.report.at('spec'))} takes the same paths from ${refOf(rival)[1]}; ${where} cannot be both`,
      fix,
    );
  } else {
    at.warn(`is ${ref}, and nothing shows that ${where} is at that revision`, `if it is not, ${fix}`);
    return open;
  }
  return [];
}

function refOf({ value: { spec = {} } }: Repo): [field: 'revision' | 'branch', ref: string] {
  return spec.revision ? ['revision', spec.revision] : ['branch', spec.branch ?? 'master'];
}

function sharePaths(a: Repo, b: Repo): boolean {
  const [own, other] = [a, b].map(({ value: { spec = {} } }) => {
    const paths = [...(spec.paths ?? []), ...(spec.bundles ?? []).map(({ base }) => base)];
    return (paths.length > 0 ? paths : ['.']).map((path) => posix.join('/', path.replace(/[*?[].*/, ''), '/'));
  });
  return own?.some((one) => other?.some((two) => one.startsWith(two) || two.startsWith(one))) ?? false;
}

function isAt(root: string, ref: string): boolean {
  if (git(root, 'symbolic-ref', '--quiet', '--short', 'HEAD') === ref) return true;
  const content = contentAt(root, ref);
  return content !== undefined && content === contentAt(root, 'HEAD');
}

/** The id of a revision's files, if the checkout knows the revision. */
function contentAt(root: string, ref: string): string | undefined {
  const parse = (name: string): string | undefined =>
    git(root, 'rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{tree}`);
  return parse(ref) ?? parse(`origin/${ref}`);
}

/** A remote that is a path on this machine says nothing of the repository's address. */
function remotesOf(root: string): string[] {
  const urls = git(root, 'config', '--get-regexp', '^remote\\..*\\.url$')?.split('\n') ?? [];
  return urls
    .map((line) => line.replace(/^\S+ /, ''))
    .filter((url) => /^(?!file:)[^/]+:/.test(url))
    .map(normalized);
}

function addressOf({ value }: Repo): string {
  return normalized(value.spec?.repo ?? '');
}

/** Host and path, which are the same over https and ssh. */
function normalized(url: string): string {
  return url
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^/]*@)?/, '')
    .replace(/^([^/:]+):(\d+\/|\/)?/, '$1/')
    .replace(/(\.git)?\/*$/, '');
}

/** Only for the top of a checkout: a folder inside another repository is not that repository. */
function git(root: string, ...args: readonly string[]): string | undefined {
  if (!existsSync(join(root, '.git'))) return undefined;
  const { status, stdout } = spawnSync('git', args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}
