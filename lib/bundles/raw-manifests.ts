import { join, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  apiOf,
  byKey,
  describeObject,
  didYouMean,
  displayPath,
  identityOf,
  isJsonObject,
  type JsonValue,
  type KubernetesObject,
  listAt,
  type Reporter,
  stringAt,
  toYamlDocuments,
} from '../addon';
import { reportingPatchErrors } from '../patches/patch-error';
import { afterFleet } from './advice';
import { type BundleFolder, FLEET_FILES } from './folder';
import { applyOverlayPatch } from './overlay-patch';

export const MANIFEST_FILE = /\.(ya?ml|json)$/;
const HOOK = 'helm.sh/hook';

/** A manifest file of the bundle: the file that stands in its place, and the patches to it. */
interface Slot {
  readonly file: string;
  readonly patches: readonly string[];
}

export interface RawContent {
  readonly objects: readonly KubernetesObject[];
  /** What Helm has to render, by their path in a chart. */
  readonly templates: ReadonlyMap<string, string | Uint8Array>;
}

/** The objects of a folder of plain manifests, with overlays applied. `report` is at the list of overlays. */
export function readRawManifests(folder: BundleFolder, overlays: readonly string[], report: Reporter): RawContent {
  const slots = new Map<string, Slot>([...folder.files].map((file) => [file, { file, patches: [] }]));
  for (const overlay of overlays) applyOverlay(slots, folder, overlay, report);
  const names = [...slots.keys()];
  const others = names
    .filter((name) => name.includes('/') && [...FLEET_FILES, 'Chart.yaml'].includes(posix.basename(name)))
    .map((name) => `${posix.dirname(name)}/`);
  const own = [...slots]
    .filter(([name]) => MANIFEST_FILE.test(name) && !FLEET_FILES.includes(name))
    .filter(([name]) => !['overlays/', ...others].some((prefix) => name.startsWith(prefix)))
    .sort(byKey);
  const templates = new Map<string, string | Uint8Array>();
  const found = own.flatMap(([name, slot]) => {
    const content = name.startsWith('templates/') ? folder.bytes(slot.file, report) : undefined;
    // Helm makes no object of a file whose name starts with "_".
    if (!content || !(content.includes('{{') || posix.basename(name).startsWith('_'))) {
      return objectsOf(slot, folder, report).map((object) => ({ object, file: slot.file }));
    }
    // Fleet patches a template as YAML, and gives Helm the result as JSON.
    const patched = slot.patches.length > 0 ? objectsOf(slot, folder, report) : undefined;
    templates.set(name, patched?.map((object) => `${JSON.stringify(object)}\n`).join('---\n') ?? content);
    return [];
  });
  const objects = distinct(found, folder, report);
  const hasHook =
    objects.some(isHook) || [...templates.values()].some((content) => Buffer.from(content).includes(HOOK));
  if (!hasHook) return { objects, templates };
  // A hook runs before or after the other objects, so Helm must have them all. A Secret's data stays out of the tree.
  const isSecret = (object: KubernetesObject): boolean => apiOf(object) === '/Secret';
  const inChart = objects.filter((object) => !isSecret(object));
  if (inChart.length > 0) {
    templates.set('manifests.yaml', toYamlDocuments(inChart));
    templates.set('templates/flotilla-manifests.yaml', '{{ .Files.Get "manifests.yaml" }}\n');
  }
  return { objects: objects.filter(isSecret), templates };
}

function isHook({ metadata }: KubernetesObject): boolean {
  return metadata.annotations?.[HOOK] !== undefined;
}

/** Of an object that two files have, one copy if they are equal. */
function distinct(
  found: readonly { readonly object: KubernetesObject; readonly file: string }[],
  folder: BundleFolder,
  report: Reporter,
): KubernetesObject[] {
  const first = new Map<string, (typeof found)[number]>();
  for (const one of found) {
    const known = first.get(identityOf(one.object));
    if (!known) {
      first.set(identityOf(one.object), one);
      continue;
    }
    const at = folder.reporterOf(one.file, report);
    const message = `has ${describeObject(one.object)}, and so has ${displayPath(join(folder.path, known.file))}`;
    if (isDeepStrictEqual(known.object, one.object))
      at.warn(`${message}; the two are equal, so it is written once`, 'keep one');
    else at.error(`${message}, with other content`, 'keep one');
  }
  return [...first.values()].map(({ object }) => object);
}

function applyOverlay(slots: Map<string, Slot>, folder: BundleFolder, overlay: string, report: Reporter): void {
  const prefix = `overlays/${overlay}/`;
  const files = [...folder.files].filter((file) => file.startsWith(prefix));
  if (files.length === 0) {
    const known = [...folder.files].flatMap((file) => /^overlays\/([^/]+)\//.exec(file)?.[1] ?? []);
    report.warn(`there is no file in ${prefix}, so that overlay has no effect`, didYouMean(overlay, known));
  }
  const isPatch = (file: string): boolean => posix.basename(file).includes('_patch.');
  for (const file of files.filter((one) => !isPatch(one))) slots.set(file.slice(prefix.length), { file, patches: [] });
  for (const file of files.filter(isPatch)) {
    const name = posix.join(posix.dirname(file.slice(prefix.length)), posix.basename(file).replace('_patch.', '.'));
    const slot = slots.get(name);
    if (slot) slots.set(name, { ...slot, patches: [...slot.patches, file] });
    else folder.reporterOf(file, report).error(`patches ${name}, which does not exist`, didYouMean(name, slots.keys()));
  }
}

function objectsOf({ file, patches }: Slot, folder: BundleFolder, bundle: Reporter): KubernetesObject[] {
  const values = folder.documents(file, bundle)?.map(({ value }) => value) ?? [];
  for (const name of patches) {
    const report = folder.reporterOf(name, bundle);
    const [patch, ...ignored] = folder.documents(name, bundle) ?? [];
    if (ignored.length > 0) report.warn('has several documents, of which only the first is applied', 'keep one');
    if (values.length > 1) {
      report.warn(
        `patches the first document of ${file}; the others stay, where Rancher Fleet drops them`,
        afterFleet('split the file'),
      );
    }
    if (patch) values[0] = reportingPatchErrors(report, () => applyOverlayPatch(values[0] ?? {}, patch.value)) ?? {};
  }
  const report = folder.reporterOf(file, bundle);
  if (!values.every(isJsonObject)) {
    report.error('must hold Kubernetes objects, not a list or a single value', 'list the file in .fleetignore');
    return [];
  }
  const documents = values.filter((value) => Object.keys(value).length > 0).flatMap(itemsOf);
  if (!documents.every((document) => stringAt(document, 'kind'))) {
    report.warn(
      'has a document with no kind, so the whole file is left out',
      afterFleet('add the kind, or list the file in .fleetignore'),
    );
    return [];
  }
  return documents.filter((document): document is KubernetesObject => {
    const kind = stringAt(document, 'kind');
    if (!stringAt(document, 'apiVersion')) report.warn(`has a ${kind} with no apiVersion, which is left out`);
    else if (!stringAt(document, 'metadata', 'name')) report.error(`has a ${kind} with no metadata.name`);
    else return true;
    return false;
  });
}

function itemsOf(value: JsonValue): JsonValue[] {
  const isList = stringAt(value, 'kind')?.endsWith('List') && !stringAt(value, 'metadata', 'name');
  return isList ? listAt(value, 'items').flatMap(itemsOf) : [value];
}
