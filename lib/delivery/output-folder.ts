import { existsSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FolderSink } from '../engines/delivery';
import type { FileSet } from '../kernel/model';
import { FILE_LIST, SWAP_FOLDER } from '../kernel/tree-files';
import { isInside, Swap } from './swap';

export interface OutputOptions {
  /** Only compare. */
  readonly dryRun?: boolean;
  /** For secrets: readable by the owner alone, and ignored by git. */
  readonly secret?: boolean;
}

/** A folder on disk that is brought up to date, touching only the files that differ. */
export class OutputFolder implements FolderSink {
  /** The paths that differ from what is on disk. */
  readonly changed: string[] = [];
  private readonly removals: string[] = [];
  private readonly written = new Set<string>();
  private readonly swap: Swap;
  private readonly existed: boolean;
  private begun = false;

  constructor(
    readonly root: string,
    private readonly options: OutputOptions = {},
  ) {
    this.swap = new Swap(root, options.secret ?? false);
    this.existed = existsSync(root);
    if (options.dryRun && this.swap.interrupted) this.changed.push(SWAP_FOLDER);
    else if (this.existed) this.begin();
  }

  write(folder: string, files: FileSet): void {
    const outside = [folder, ...files.keys()].find((path) => !isInside(path));
    if (outside !== undefined) throw new Error(`${JSON.stringify(outside)} is not a path inside it`);
    this.written.add(folder);
    const isNew = !existsSync(join(this.root, folder));
    const ours = new Set(isNew ? [] : this.listed(folder));
    for (const path of ours) if (!files.has(path)) this.removals.push(`${folder}/${path}`);
    if (files.size === 0) {
      if (ours.size > 0) this.removals.push(`${folder}/${FILE_LIST}`);
      return;
    }
    for (const [path, content] of [...files, [FILE_LIST, `${[...files.keys()].sort().join('\n')}\n`] as const]) {
      const old = isNew ? undefined : readIfThere(`${this.root}/${folder}/${path}`);
      if (old?.equals(Buffer.from(content))) continue;
      if (old && !ours.has(path) && path !== FILE_LIST) {
        throw new Error(`${folder}/${path} was not written by Flotilla and would be replaced; move it away`);
      }
      this.stage(`${folder}/${path}`, content);
    }
  }

  /** Removes our folders that this run has not written. */
  removeOthers(): void {
    if (!this.existed) return;
    for (const entry of readdirSync(this.root, { withFileTypes: true })) {
      if (entry.isDirectory() && isInside(entry.name) && !this.written.has(entry.name))
        this.write(entry.name, new Map());
    }
  }

  get stale(): string[] {
    return [...this.changed, ...this.removals];
  }

  commit(): void {
    if (this.begun) this.swap.commit(this.removals);
  }

  /** Leaves the folder unchanged, unless the change is already committed, in which case the next run finishes it. */
  abort(): void {
    if (!this.begun || this.swap.interrupted) return;
    this.swap.discard();
    if (!this.existed && readdirSync(this.root).length === 0) rmdirSync(this.root);
  }

  private begin(): void {
    if (this.begun || this.options.dryRun) return;
    this.swap.begin();
    this.begun = true;
    if (this.options.secret) this.swap.stage('.gitignore', '*\n');
  }

  private stage(path: string, content: string | Uint8Array): void {
    if (this.options.dryRun) {
      this.changed.push(path);
      return;
    }
    this.begin();
    this.swap.stage(path, content);
  }

  private listed(folder: string): string[] {
    return (readIfThere(join(this.root, folder, FILE_LIST))?.toString() ?? '').split(/\r?\n/).filter(isInside);
  }
}

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
