import { posix } from 'node:path';
import { passes, Reporter, UNHEARD } from '../core/diagnostics';
import { isJsonObject, type JsonObject, listAt, stringAt } from '../core/json';
import type { KubernetesObject } from '../core/kubernetes';
import { toYaml } from '../core/yaml-writer';
import { buildKustomizeFiles, KUSTOMIZATION_FILES } from '../patches/kustomize';
import type { BundleFolder } from './folder';

/** The file through which Fleet gives a kustomization the chart's objects. */
export const CHART_OUTPUT = 'fleet-manifests.yaml';

const PATH_LISTS =
  'resources bases components generators transformers validators configurations crds patchesStrategicMerge';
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
    return new Kustomization(folder, file, UNHEARD).used;
  }

  /** Its objects, by the real kustomize, with other fields in place of its own if they are given. */
  build(fields?: JsonObject): readonly KubernetesObject[] | undefined {
    const files = new Map<string, string | Uint8Array>([[posix.join(this.dir, CHART_OUTPUT), '']]);
    for (const name of this.folder.files) {
      if (![...this.folders].some((dir) => dir === '.' || name.startsWith(`${dir}/`))) continue;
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
    const report = new Reporter((diagnostic) => bundle.forward(diagnostic), document.locator());
    for (const [field, entry] of pathsOf(document.value)) {
      const name = posix.join(dir, entry).replace(/\/$/, '');
      const base = KUSTOMIZATION_FILES.map((one) => posix.join(name, one)).find((one) => this.folder.files.has(one));
      if (entry === CHART_OUTPUT && dir === this.dir) continue;
      if (posix.isAbsolute(entry) || (!base && !this.folder.files.has(name))) {
        const isRemote = /:\/\/|^git@|^[\w-]+(\.[\w-]+)+\/./.test(entry);
        const problem = isRemote
          ? 'names an address, whose content could change between runs'
          : `names ${entry}, which is no file or base in the bundle`;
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
  return Object.keys(fields).flatMap((field) => {
    const among = (names: string): boolean => names.toLowerCase().split(' ').includes(field.toLowerCase());
    const items = listAt(fields, field);
    const paths = [
      ...(among(PATH_LISTS) || among(PATCH_LISTS) ? items : []),
      ...(among(PATCH_LISTS) ? items.map((item) => stringAt(item, 'path')) : []),
      ...(among('openapi') ? [stringAt(fields, field, 'path')] : []),
      ...(among(GENERATOR_LISTS) ? items : []).flatMap((item) => [
        stringAt(item, 'env'),
        ...listAt(item, 'envs'),
        ...listAt(item, 'files').map((file) => String(file).replace(/^[^=]*=/, '')),
      ]),
    ];
    return paths.flatMap((path) =>
      typeof path === 'string' && path && !isInline(path) ? [[field, path] as const] : [],
    );
  });
}

/** Whether an entry is YAML itself, where a path could stand. */
export function isInline(entry: string): boolean {
  return /\n|: |^\s*[{[]/.test(entry);
}
