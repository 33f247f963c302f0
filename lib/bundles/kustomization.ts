import { posix } from 'node:path';
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type KubernetesObject,
  listAt,
  mapAt,
  parseYaml,
  passes,
  type Reporter,
  SILENT,
  stringAt,
  toYaml,
} from '../addon';
import { buildKustomizeFiles, KUSTOMIZATION_FILES } from '../patches/kustomize';
import { CHART_OUTPUT, isRemoteResource } from '../rancher/own-kustomization';
import { AS_GO, type BundleFolder } from './folder';

const PATH_LISTS = 'resources bases components configurations crds';
/** An entry of these is a path or an object. */
const INLINE_LISTS = 'generators transformers validators patchesStrategicMerge patches';
const PATCH_LISTS = 'patches patchesJson6902 replacements';
const GENERATOR_LISTS = 'configMapGenerator secretGenerator';

/** An address in a kustomization, with the file and the field that have it. */
interface Remote {
  readonly file: string;
  readonly field: string;
  readonly url: string;
  readonly report: Reporter;
}

/** The kustomization file of a folder. */
export interface Level {
  readonly file: string;
  readonly fields: JsonObject;
  /** Reports at its fields. */
  readonly report: Reporter;
}

/** A kustomization of a bundle, of which every path that it or its bases name is a file of the bundle, or an address. */
export class Kustomization {
  /** The files that it names, itself among them. */
  readonly used = new Set<string>();
  readonly remotes: Remote[] = [];
  readonly dir: string;
  /** Its own file and those of its bases and components, by folder. */
  private readonly levels = new Map<string, Level>();
  /** What stands for the remote resources, by path. */
  private readonly downloads = new Map<string, Uint8Array>();

  private constructor(
    readonly folder: BundleFolder,
    file: string,
    report: Reporter,
  ) {
    this.dir = posix.dirname(file);
    this.visit(file, report);
  }

  /** `undefined` after reporting what it names outside the bundle. */
  static read(folder: BundleFolder, file: string, report: Reporter): Kustomization | undefined {
    let read: Kustomization | undefined;
    const good = passes(report, (checks) => {
      read = new Kustomization(folder, file, checks);
    });
    return good ? read : undefined;
  }

  /** The files that a kustomization names, whether or not it is sound. */
  static filesOf(folder: BundleFolder, file: string): ReadonlySet<string> {
    return new Kustomization(folder, file, SILENT).used;
  }

  get top(): Level {
    return this.levels.get(this.dir) as Level;
  }

  /** The kustomization in a folder that another names. */
  levelAt({ file }: Level, entry: string): Level | undefined {
    return this.levels.get(posix.join(posix.dirname(file), entry, '.'));
  }

  /** Puts a file in the place of each remote resource, and says whether there is one for all. */
  resolveRemotes(contentOf: (url: string, report: Reporter) => Uint8Array | undefined): boolean {
    const resolved = this.remotes.map(({ file, field, url, report }, index) => {
      if (!isAmong('resources bases', field)) {
        report.error(
          'names an address, and only those under resources can be downloaded',
          "copy it into the bundle's folder",
        );
        return false;
      }
      const content = contentOf(url, report);
      const [dir, name] = [posix.dirname(file), `flotilla-download-${index}.yaml`];
      const level = this.levels.get(dir);
      if (!content || !level) return false;
      this.downloads.set(posix.join(dir, name), content);
      const entries = listAt(level.fields, field).map((entry) => (entry === url ? name : entry));
      this.levels.set(dir, { ...level, fields: { ...level.fields, [field]: entries } });
      return true;
    });
    return resolved.every(Boolean);
  }

  /** Its objects, by the real kustomize. `instead` has other fields for some of its kustomization files, by path. */
  build(
    instead: ReadonlyMap<string, JsonObject> = new Map(),
    start = this.top.file,
  ): readonly KubernetesObject[] | undefined {
    const { report } = this.top;
    const files = new Map<string, string | Uint8Array>([[posix.join(this.dir, CHART_OUTPUT), ''], ...this.downloads]);
    for (const name of this.used) files.set(name, this.folder.bytes(name, report) ?? '');
    const rewritten = [...this.levels.values()].filter(({ file }) => this.remotes.some((one) => one.file === file));
    for (const { file, fields } of rewritten) files.set(file, toYaml(fields));
    for (const [file, fields] of instead) files.set(file, toYaml(fields));
    return buildKustomizeFiles(files, posix.dirname(start), report);
  }

  /** The objects that an entry of `transformers` or `generators` holds or names. */
  configsOf(dir: string, entry: JsonValue, report: Reporter): JsonValue[] {
    const name = posix.join(dir, String(entry));
    const documents = isInline(String(entry))
      ? parseYaml(String(entry), '', SILENT, AS_GO)
      : this.folder.offers(name) && this.folder.documents(name, report);
    return (documents || []).map(({ value }) => value);
  }

  private visit(file: string, bundle: Reporter): void {
    const dir = posix.dirname(file);
    this.used.add(file);
    const [document] = this.folder.documents(file, bundle) ?? [];
    const fields = mapAt(document?.value);
    const report = document ? bundle.locatedBy(document.locator()) : this.folder.reporterOf(file, bundle);
    this.levels.set(dir, { file, fields, report });
    const configured = Object.keys(fields)
      .filter((field) => isAmong('generators transformers validators', field))
      .flatMap((field) =>
        listAt(fields, field)
          .flatMap((entry) => this.configsOf(dir, entry, SILENT))
          .flatMap(pathsOfPlugin)
          .map((path) => [field, path] as const),
      );
    for (const [field, entry] of [...pathsOf(fields), ...configured]) {
      const name = posix.join(dir, entry).replace(/\/$/, '');
      const base = KUSTOMIZATION_FILES.map((one) => posix.join(name, one)).find((one) => this.folder.offers(one));
      if (entry === CHART_OUTPUT && dir === this.dir) continue;
      if (!posix.isAbsolute(entry) && (base || this.folder.offers(name))) {
        if (!base) this.used.add(name);
        else if (!this.used.has(base)) this.visit(base, bundle);
      } else if (/^\w+:\/\/[^/]*:[^/]*@|^https?:\/\/[^/]*@/.test(entry)) {
        report.at(field).error('has an address with a login, which would be committed', "use git's own credentials");
      } else if (isRemoteResource(entry) && !/\s|^file:/.test(entry)) {
        this.remotes.push({ file, field, url: entry, report: report.at(field) });
      } else {
        // An entry with a space may be a broken inline patch, which may hold a secret.
        const problem = `names ${/\s/.test(entry) ? 'something' : entry}, which is no file or base in the bundle`;
        report.at(field).error(problem, "put it into the bundle's folder");
      }
    }
  }
}

/** The files that the config of a built-in transformer or generator names. */
function pathsOfPlugin(config: JsonValue): string[] {
  const { path, paths, targetFilePath, replacements } = mapAt(config);
  const own = [path, targetFilePath, ...listAt(paths)].filter((one) => typeof one === 'string' && !isInline(one));
  return [...own.map(String), ...pathsOf({ replacements, configMapGenerator: [config] }).map(([, one]) => one)];
}

/** Each path that a kustomization names, with its field. kustomize ignores the case of a field's name. */
function pathsOf(fields: JsonObject): (readonly [field: string, path: string])[] {
  const under = (item: JsonValue | undefined, names: string): JsonValue[] =>
    Object.entries(isJsonObject(item) ? item : {}).flatMap(([key, value]) => (isAmong(names, key) && value) || []);
  return Object.keys(fields).flatMap((field) => {
    const items = listAt(fields, field);
    const paths = [
      ...(isAmong(PATH_LISTS, field) ? items : []),
      ...(isAmong(INLINE_LISTS, field) ? items.filter((item) => typeof item === 'string' && !isInline(item)) : []),
      ...(isAmong(PATCH_LISTS, field) ? items.flatMap((item) => under(item, 'path')) : []),
      ...(isAmong('openapi', field) ? under(fields[field], 'path') : []),
      ...(isAmong(GENERATOR_LISTS, field) ? items : []).flatMap((item) => [
        ...under(item, 'env envs'),
        ...under(item, 'files').map((file) => String(file).replace(/^[^=]*=/, '')),
      ]),
    ];
    return paths.flatMap((path) => (typeof path === 'string' && path ? [[field, path] as const] : []));
  });
}

function isAmong(names: string, field: string): boolean {
  return names.toLowerCase().split(' ').includes(field.toLowerCase());
}

/** Whether an entry is an object itself. kustomize takes anything else for a path. */
export function isInline(entry: string): boolean {
  const documents = parseYaml(entry, '', SILENT, AS_GO) ?? [];
  return documents.length > 0 && documents.every(({ value }) => stringAt(value, 'kind'));
}
