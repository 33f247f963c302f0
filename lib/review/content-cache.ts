import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';

/** Raise it when the shape of anything stored changes. */
const FORMAT = 3;

const TEXT_IN_MEMORY = 48 * 2 ** 20;

export function digest(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Results on disk, found by everything that they depend on. Several processes may share the folder. */
export class ContentCache {
  private readonly directory: string;
  private readonly underWay = new Map<string, Promise<unknown>>();
  /** Similar clusters then share the very objects, and so what the checks remember of those. */
  private readonly recent = new LRUCache<string, { readonly value: unknown }>({ maxSize: TEXT_IN_MEMORY });

  constructor(directory: string) {
    this.directory = resolve(directory);
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
  }

  /** A JSON value. A failure is not stored. */
  value<T>(key: readonly unknown[], produce: () => Promise<T> | T): Promise<T> {
    return this.once(key, async (path) => {
      const known = this.recent.get(path);
      if (known) return known.value as T;
      const stored = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
      const value = stored === undefined ? await produce() : (JSON.parse(stored) as T);
      const text = stored ?? JSON.stringify(value);
      if (stored === undefined) {
        const draft = `${path}.${randomUUID()}`;
        writeFileSync(draft, text);
        renameSync(draft, path);
      }
      this.recent.set(path, { value }, { size: text.length });
      return value;
    });
  }

  /** The path of a folder that `fill` has filled. */
  folder(key: readonly unknown[], fill: (directory: string) => Promise<unknown>): Promise<string> {
    return this.once(key, async (path) => {
      if (existsSync(path)) return path;
      await this.scratch(async (draft) => {
        await fill(draft);
        try {
          renameSync(draft, path);
        } catch (error) {
          // Another process may have won the race with the same content.
          if (!existsSync(path)) throw error;
        }
      });
      return path;
    });
  }

  /** Lends an empty folder. */
  async scratch<T>(work: (directory: string) => Promise<T>): Promise<T> {
    const directory = mkdtempSync(join(this.directory, 'scratch-'));
    try {
      return await work(directory);
    } finally {
      rmSync(directory, { recursive: true, force: true });
    }
  }

  private once<T>(key: readonly unknown[], work: (path: string) => Promise<T>): Promise<T> {
    const name = digest(JSON.stringify([FORMAT, key]));
    const result =
      this.underWay.get(name) ?? work(join(this.directory, name)).finally(() => this.underWay.delete(name));
    this.underWay.set(name, result);
    return result as Promise<T>;
  }
}
