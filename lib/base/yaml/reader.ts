import {
  ConfigError,
  type Diagnostic,
  type FieldPath,
  formatPath,
  isError,
  type Locator,
  Reporter,
} from '../diagnostics';
import { type JsonValue, valueAt } from '../json';
import { displayPath, readText } from '../user-files';
import { YAML_LIMITS } from './limits';
import type { Place, YamlOptions, YamlProblem } from './values';

export { YAML_LIMITS, type YamlOptions };

/** One document of a YAML text: its data, and where each part of it was written. */
export class YamlDocument {
  /** Plain data. What an alias repeats is shared, not copied. */
  readonly value: JsonValue;
  /** The file's name as diagnostics show it. */
  readonly file: string;

  /** @internal */
  constructor(
    value: JsonValue,
    file: string,
    private readonly place: Place,
    private readonly lineAt: (offset: number) => number,
  ) {
    this.value = value;
    this.file = file;
  }

  /** The line of the field at a path, through aliases and merge keys; of its nearest parent when it is absent. */
  lineOf(path: FieldPath): number {
    return this.lineAt(this.walk(path).at(-1)?.offset ?? 0);
  }

  /** How a number, boolean or null was spelled: `1.30` where the value is 1.3. */
  sourceTextOf(path: FieldPath): string | undefined {
    return this.walk(path)[path.length]?.text;
  }

  /** Gives `file:line` and the field for paths below `base`. */
  locator({ base = [], cluster }: { readonly base?: FieldPath; readonly cluster?: string } = {}): Locator {
    return (path) => {
      const full = [...base, ...path];
      return { cluster, source: `${this.file}:${this.lineOf(full)}`, field: formatPath(full) };
    };
  }

  /** The part at a path, as a document of its own. */
  below(path: FieldPath): YamlDocument {
    const place = this.walk(path).at(-1) ?? this.place;
    return new YamlDocument(valueAt(this.value, ...path) ?? null, this.file, place, this.lineAt);
  }

  private walk(path: FieldPath): Place[] {
    const places = [this.place];
    for (const step of path) {
      const { children, keys } = places.at(-1) ?? this.place;
      const next = children?.[keys ? keys.indexOf(String(step)) : Number(step)];
      if (!next) break;
      places.push(next);
    }
    return places;
  }
}

/**
 * The documents of a YAML text, empty ones left out, or `undefined` after reporting why it cannot be read.
 * Diagnostics give `file:line` and never quote the text.
 */
export function parseYaml(
  text: string,
  file: string,
  report: Reporter,
  options: YamlOptions = {},
): YamlDocument[] | undefined {
  // Loaded here, since a program that reads no file should not wait for a parser.
  const { parseSyntax } = require('./syntax') as typeof import('./syntax');
  const { ValueBuilder } = require('./values') as typeof import('./values');
  const problems: YamlProblem[] = [];
  if (Buffer.byteLength(text) > YAML_LIMITS.bytes) {
    const message = `is larger than ${YAML_LIMITS.bytes / 2 ** 20} MiB`;
    report.forward({ severity: 'error', source: file, message, fix: 'split it into several files' });
    return undefined;
  }
  const syntax = parseSyntax(text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'), problems);
  const lineAt = lineFinder(syntax.text);
  const documents = new ValueBuilder(syntax, options, problems)
    .documents()
    .filter(({ value }) => value !== null)
    .map(({ value, place }) => new YamlDocument(value, file, place, lineAt));
  for (const { offset, path, ...problem } of problems) {
    report.forward({ ...problem, source: `${file}:${lineAt(offset)}`, field: path && formatPath(path) });
  }
  return problems.some(isError) ? undefined : documents;
}

/** Gives the line of an offset. The lines are counted when the first is asked for, which for most texts is never. */
function lineFinder(text: string): (offset: number) => number {
  let ends: number[] | undefined;
  return (offset) => {
    ends ??= Array.from(text.matchAll(/\n|$/g), ({ index }) => index);
    let [low, high] = [0, ends.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}

/** As `parseYaml`, for a file. One that cannot be opened is reported at the field of `report`, which named it. */
export function readYamlFile(path: string, report: Reporter, options?: YamlOptions): YamlDocument[] | undefined {
  const text = readText(path, report);
  return text === undefined ? undefined : parseYaml(text, displayPath(path), report, options);
}

/** The data of each document, for text that a program wrote. Throws a `ConfigError` when it is not YAML. */
export function parseYamlValues(text: string, file: string, options?: YamlOptions): JsonValue[] {
  const diagnostics: Diagnostic[] = [];
  const documents = parseYaml(text, file, new Reporter((diagnostic) => diagnostics.push(diagnostic)), options);
  if (!documents) throw new ConfigError(diagnostics);
  return documents.map((document) => document.value);
}
