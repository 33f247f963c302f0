import { deepMerge, isJsonObject, type JsonObject, type JsonValue, listAt, mapAt, stringAt } from '../base/json';
import { parseAsHelm } from '../engines/parse-objects';
import type { ChartFiles } from './chart-files';

export type KeyPath = readonly string[];

/** A key that neither values.yaml, the schema nor a path written in a template accounts for. */
export interface Suspect {
  readonly path: KeyPath;
  /** The keys that the chart has at that place. */
  readonly siblings: readonly string[];
  /** A template takes a map above it as a whole, and so may read it without naming its path. */
  readonly belowWholeMap: boolean;
  /** A template or a comment of values.yaml has the key's name somewhere. */
  readonly mentioned: boolean;
}

class KeyNode {
  readonly children = new Map<string, KeyNode>();
  /** Its default is a map with keys, so it is a record of options rather than a place for the user's own. */
  structured = false;
  takenWhole = false;

  at(path: KeyPath): KeyNode {
    return path.reduce<KeyNode>((node, key) => {
      const child = node.children.get(key) ?? new KeyNode();
      node.children.set(key, child);
      return child;
    }, this);
  }
}

/** What a chart's text says about the value keys that it and its subcharts take. */
export class ChartKeys {
  private readonly root = new KeyNode();
  private readonly texts: string[] = [];

  /** Any file but Chart.yaml, values.yaml, the schema and documentation counts as a template. */
  constructor(private readonly files: ChartFiles) {
    this.readChart('', []);
  }

  /** The outermost unaccounted keys of some values. Lists are not entered. */
  suspects(values: JsonObject, node = this.root, path: KeyPath = [], belowWholeMap = false): Suspect[] {
    return Object.entries(values).flatMap(([key, value]) => {
      const child = node.children.get(key);
      if (value === undefined) return [];
      if (!child) {
        const mention = new RegExp(`[.\\s"]${key.replace(/[^\w-]/g, '\\$&')}(?![\\w-])`);
        const mentioned = this.texts.some((text) => mention.test(text));
        return [{ path: [...path, key], siblings: [...node.children.keys()], belowWholeMap, mentioned }];
      }
      const freeForm = child.children.size === 0 || (child.takenWhole && !child.structured);
      if (freeForm || !isJsonObject(value)) return [];
      return this.suspects(value, child, [...path, key], belowWholeMap || child.takenWhole);
    });
  }

  private readChart(folder: string, base: KeyPath): void {
    // Helm hands a parent's `global` to every subchart.
    const nodesAt = (path: KeyPath): KeyNode[] =>
      (path[0] === 'global' ? [path, [...base, ...path]] : [[...base, ...path]]).map((full) => this.root.at(full));
    const declare = (value: JsonValue | undefined, path: KeyPath): void => {
      const entries = isJsonObject(value) ? Object.entries(value) : [];
      for (const node of nodesAt(path)) node.structured ||= entries.length > 0;
      for (const [key, child] of entries) declare(child, [...path, key]);
    };
    const declareSchema = (schema: JsonValue | undefined, path: KeyPath): void => {
      nodesAt(path);
      for (const [key, child] of Object.entries(mapAt(schema, 'properties'))) declareSchema(child, [...path, key]);
    };
    declare(this.data(`${folder}values.yaml`), []);
    declareSchema(this.data(`${folder}values.schema.json`), []);

    const subfolders = new Set<string>();
    for (const [name, content] of this.files) {
      if (!name.startsWith(folder)) continue;
      const own = name.slice(folder.length);
      const subfolder = /^charts\/[^/]+\//.exec(own)?.[0];
      if (subfolder) subfolders.add(folder + subfolder);
      if (subfolder || /^(crds|ci|tests)\/|\.md(\.gotmpl)?$|^values\.schema\.json$/.test(own)) continue;
      const text = content.toString();
      if (own === 'values.yaml') this.texts.push((text.match(/#\s*[\w.-]+:/g) ?? []).join(' ').replaceAll('#', ' '));
      else if (text.includes('{{') || text.includes('.Values')) this.texts.push(text);
      for (const [, written = ''] of text.matchAll(/\.Values((?:\.\w+)+)/g)) {
        const path = written.slice(1).split('.');
        for (const node of nodesAt(path)) node.takenWhole = true;
      }
    }

    const dependencies = ['Chart.yaml', 'requirements.yaml'].flatMap((file) =>
      listAt(this.data(folder + file), 'dependencies'),
    );
    for (const dependency of dependencies) {
      for (const condition of stringAt(dependency, 'condition')?.split(',') ?? []) nodesAt(condition.trim().split('.'));
      for (const tag of listAt(dependency, 'tags')) this.root.at(['tags', String(tag)]);
    }
    for (const subfolder of subfolders) {
      const metadata = this.data(`${subfolder}Chart.yaml`);
      const uses = dependencies.filter((dependency) => stringAt(dependency, 'name') === metadata.name);
      for (const use of uses.length > 0 ? uses : [{}]) {
        this.readChart(subfolder, [...base, stringAt(use, 'alias') ?? String(metadata.name)]);
      }
      // A library's templates run with the values of the chart that includes them.
      if (metadata.type === 'library') this.readChart(subfolder, base);
    }
  }

  private data(name: string): JsonObject {
    return deepMerge(...parseAsHelm(this.files.get(name)?.toString() ?? '', name).filter(isJsonObject));
  }
}
