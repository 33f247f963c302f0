import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { SWAP_FOLDER, SWAP_JOURNAL } from '../kernel/tree-files';

const FOLDERS_REMEMBERED = 500;

/**
 * Changes a folder all at once or not at all. New files wait in a folder of their own, and the change counts from the
 * moment that the list of removals is renamed into place. From then on any run can finish it.
 */
export class Swap {
  private readonly folder: string;
  private readonly made = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly ownerOnly: boolean,
  ) {
    this.folder = join(root, SWAP_FOLDER);
  }

  /** Whether an earlier run stopped after it had committed its change. */
  get interrupted(): boolean {
    return existsSync(join(this.folder, SWAP_JOURNAL));
  }

  /** Finishes or discards what an earlier run left, and claims the folder for this one. */
  begin(): void {
    const holder = existsSync(join(this.folder, 'pid')) ? Number(readFileSync(join(this.folder, 'pid'), 'utf8')) : 0;
    if (holder > 0 && holder !== process.pid && isRunning(holder)) {
      throw new Error(`process ${holder} is writing it; if that is no synth, delete ${join(this.folder, 'pid')}`);
    }
    if (this.interrupted) this.finish();
    this.discard();
    try {
      // Git sees the journal, so a half-written tree that gets committed is refused in every clone.
      this.put('.gitignore', this.ownerOnly ? '*\n' : `*\n!/${SWAP_JOURNAL}\n`);
      this.put('pid', String(process.pid));
    } catch (error) {
      this.discard();
      throw error;
    }
  }

  stage(path: string, content: string | Uint8Array): void {
    this.put(`new/${path}`, content);
  }

  commit(removals: readonly string[]): void {
    this.put('commit.tmp', JSON.stringify(removals));
    renameSync(join(this.folder, 'commit.tmp'), join(this.folder, SWAP_JOURNAL));
    this.finish();
    this.discard();
  }

  discard(): void {
    rmSync(this.folder, { recursive: true, force: true });
    this.made.clear();
  }

  private put(path: string, content: string | Uint8Array): void {
    const file = `${this.folder}/${path}`;
    const parent = file.slice(0, file.lastIndexOf('/'));
    if (this.made.size >= FOLDERS_REMEMBERED) this.made.clear();
    if (!this.made.has(parent)) mkdirSync(parent, { recursive: true, mode: this.ownerOnly ? 0o700 : undefined });
    this.made.add(parent);
    if (this.ownerOnly) writeFileSync(file, content, { mode: 0o600 });
    else writeFileSync(file, content, 'utf8');
  }

  /** Each step can be taken twice, since a run may be killed after any of them. */
  private finish(): void {
    const removals: string[] = JSON.parse(readFileSync(join(this.folder, SWAP_JOURNAL), 'utf8'));
    for (const path of removals.filter(isInside)) this.remove(path);
    if (existsSync(join(this.folder, 'new'))) moveInto(join(this.folder, 'new'), this.root);
    rmSync(join(this.folder, SWAP_JOURNAL));
  }

  private remove(path: string): void {
    rmSync(join(this.root, path), { force: true });
    for (let parent = dirname(path); parent !== '.'; parent = dirname(parent)) {
      const folder = join(this.root, parent);
      if (!existsSync(folder)) continue;
      if (readdirSync(folder).length > 0) return;
      rmdirSync(folder);
    }
  }
}

/** Whether a relative path stays in its folder and out of git's own files. */
export function isInside(path: string): boolean {
  return !/(^|\/)(\.\.?|\.git|)(\/|$)|[\\\n\0]/i.test(path);
}

function moveInto(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory() && existsSync(target)) moveInto(source, target);
    else renameSync(source, target);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
