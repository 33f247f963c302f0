import { posix } from 'node:path';
import type { JsonValue } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import { brokenTree } from './broken-tree';
import { parseAsHelm, parseObjects } from './parse-objects';

/** An output folder, on disk or in git. Paths are relative to it, with forward slashes. */
export interface StoredTree {
  /** As messages name it. */
  readonly label: string;
  /** The names in a folder, those of folders with a trailing slash; none if it does not exist. */
  list(folder: string): readonly string[];
  read(path: string): Uint8Array;
  /** Where it is on disk; absent for a tree in git. */
  readonly root?: string;
  /** For a tree in git: whether the top folder of a path is the same on disk. */
  isUnchanged?(path: string): boolean;
}

const TEXTS_KEPT = 5000;

/** Parses each distinct text once. Similar clusters share most files, and parsing is the cost of reading a tree. */
export class ParsedTexts {
  readonly objects = remembering(parseObjects);
  readonly value = remembering((text, file): JsonValue => parseAsHelm(text, file)[0] ?? null);
}

function remembering<T>(parse: (text: string, file: string) => T): (text: string, file: string) => T {
  const known = new Map<string, T>();
  return (text, file) => {
    const result = known.get(text) ?? parse(text, file);
    if (known.size >= TEXTS_KEPT) known.clear();
    known.set(text, result);
    return result;
  };
}

/** A stored tree's files as data. A file that is missing or is not YAML throws a `ConfigError`. */
export class TreeFiles {
  constructor(
    readonly tree: StoredTree,
    private readonly parsed = new ParsedTexts(),
  ) {}

  /** The path as messages show it. */
  shown(path: string): string {
    return `${this.tree.label}/${path}`;
  }

  text(path: string): string {
    try {
      return new TextDecoder().decode(this.tree.read(path));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      throw brokenTree(this.shown(path), code === 'ENOENT' ? 'does not exist' : `cannot be read: ${message}`);
    }
  }

  /** The first document of a file. */
  value(path: string): JsonValue {
    return this.parsed.value(this.text(path), this.shown(path));
  }

  objects(path: string): readonly KubernetesObject[] {
    return this.parsed.objects(this.text(path), this.shown(path));
  }

  /** A file, or every file below a folder, by its path. */
  contents(path: string): Map<string, Uint8Array> {
    const isFile = this.tree.list(path.replace(/[^/]+$/, '')).includes(posix.basename(path));
    return new Map((isFile ? [path] : this.below(`${path}/`).sort()).map((file) => [file, this.tree.read(file)]));
  }

  /** The path of every file below a folder. */
  below(folder: string): string[] {
    return this.tree.list(folder).flatMap((name) => (name.endsWith('/') ? this.below(folder + name) : [folder + name]));
  }
}
