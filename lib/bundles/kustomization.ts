import { posix } from 'node:path';
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type KubernetesObject,
  listAt,
  parseYaml,
  passes,
  type Reporter,
  SILENT,
  stringAt,
  toYaml,
} from '../addon';
import { buildKustomizeFiles, KUSTOMIZATION_FILES } from '../patches/kustomize';
import { AS_GO, type BundleFolder } from './folder';

/** The file through which Fleet gives a kustomization the chart's objects. */
export const CHART_OUTPUT = 'fleet-manifests.yaml';

const PATH_LISTS = 'resources bases components configurations crds';
/** An entry of these is a path or an object. */
const INLINE_LISTS = 'generators transformers validators patchesStrategicMerge patches';
const PATCH_LISTS = 'patches patchesJson6902 replacements';
const GENERATOR_LISTS = 'configMapGenerator secretGenerator';

/** A kustomization of a bundle, of which every path that it or its bases name is a file of the bundle. */
export class Kustomization {
  /** The files that it names, itself among them. */
  readonly used = new Set<string>();
  readonly fields: JsonObject;
  /** Reports at its fields. */
  readonly report: Reporter;
  readonly dir: string;
  private readonly folders = new Set<string>();

  private constructor(
    readonly folder: BundleFolder,
    file: string,
    report: Reporter,
  ) {
    this.dir = posix.dirname(file);
    ({ fields: this.fields, report: this.report } = this.visit(file, report));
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

  /** Its objects, by the real kustomize, with other fields in place of its own if they are given. */
  build(fields?: JsonObject): readonly KubernetesObject[] | undefined {
    const files = new Map<string, string | Uint8Array>([[posix.join(this.dir, CHART_OUTPUT), '']]);
    const beside = [...this.folder.files].filter((name) =>
      [...this.folders].some((dir) => dir === '.' || name.startsWith(`${dir}/`)),
    );
    for (const name of new Set([...this.used, ...beside])) {
      files.set(name, this.folder.bytes(name, this.report) ?? '');
    }
    if (fields) files.set(posix.join(this.dir, 'kustomization.yaml'), toYaml(fields));
    return buildKustomizeFiles(files, this.dir, this.report);
  }

  private visit(file: string, bundle: Reporter): { fields: JsonObject; report: Reporter } {
    const dir = posix.dirname(file);
    this.used.add(file);
    this.folders.add(dir);
    const [document] = this.folder.documents(file, bundle) ?? [];
    if (!document || !isJsonObject(document.value)) return { fields: {}, report: this.folder.reporterOf(file, bundle) };
    const report = bundle.locatedBy(document.locator());
    for (const [field, entry] of pathsOf(document.value)) {
      const name = posix.join(dir, entry).replace(/\/$/, '');
      const base = KUSTOMIZATION_FILES.map((one) => posix.join(name, one)).find((one) => this.folder.offers(one));
      if (entry === CHART_OUTPUT && dir === this.dir) continue;
      if (posix.isAbsolute(entry) || (!base && !this.folder.offers(name))) {
        // An entry with a space may be a broken inline patch, which may hold a secret.
        const isRemote = /:\/\/|^git@|^[\w-]+(\.[\w-]+)+\/./.test(entry);
        const problem = isRemote
          ? 'names an address, whose content could change between runs'
          : `names ${/\s/.test(entry) ? 'something' : entry}, which is no file or base in the bundle`;
        report.at(field).error(problem, `${isRemote ? 'download' : 'put'} it into the bundle's folder`);
      } else if (!base) {
        this.used.add(name);
      } else if (!this.used.has(base)) {
        this.visit(base, bundle);
      }
    }
    return { fields: document.value, report };
  }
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
