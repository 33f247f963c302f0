import {
  type JsonObject,
  type KubernetesObject,
  listAt,
  mapAt,
  OPTIONAL_PATCH,
  passes,
  stringAt,
  toYaml,
  valueAt,
} from '../addon';
import { reportingPatchErrors } from '../patches/patch-error';
import { literally, targetMatcher } from '../patches/target';
import { withoutNameHashes } from '../patches/user-secrets';
import { CHART_OUTPUT } from '../rancher/own-kustomization';
import type { Kustomization } from './kustomization';
import { type Changes, changesOf, type Patch } from './kustomize-changes';

const ADDING = ['resources', 'bases', 'configMapGenerator', 'secretGenerator', 'generators'];
const GENERATED = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' } as const;

/** What a kustomization does to a chart, in the two parts that Flux can take. */
export interface ChartKustomization {
  /** What it adds. */
  readonly objects: readonly KubernetesObject[];
  /** What it changes. */
  readonly postRenderers: readonly JsonObject[];
}

/** The post-renderer that moves every object of a release. */
export function intoNamespace(namespace: string): JsonObject {
  const patch = toYaml([{ op: 'add', path: '/metadata/namespace', value: namespace }]);
  return { kustomize: { patches: [{ target: { kind: '.*' }, patch }] } };
}

/** Flux runs no kustomization over a chart, so its own objects are built here and its changes become a post-renderer. */
export function splitKustomization(
  kustomization: Kustomization,
  commitSecrets = false,
): ChartKustomization | undefined {
  const levels: Changes[] = [];
  if (
    !passes(kustomization.top.report, (report) => levels.push(...changesOf(kustomization, kustomization.top, report)))
  )
    return undefined;
  const build = (fieldsOf: (level: Changes) => JsonObject): readonly KubernetesObject[] | undefined =>
    levels.some(({ fields }) => ADDING.some((field) => listAt(fields, field).some((entry) => entry !== CHART_OUTPUT)))
      ? kustomization.build(new Map(levels.map((level) => [level.file, fieldsOf(level)])))
      : [];
  const plain = build(({ fields }) => addingPart(fields, (entry) => !merges(entry)));
  if (!plain) return undefined;
  const named = withoutNameHashes(withoutNameHashes(plain, 'ConfigMap'), 'Secret');
  const isOwn = (entry: JsonObject, kind: string): boolean =>
    !merges(entry) || named.some((object) => object.kind === kind && object.metadata.name === entry.name);

  const forChart = levels
    .flatMap((level) => [...generatorPatches(kustomization, level, isOwn), ...level.patches])
    .filter((patch) => !isForOneOf(named, patch));
  for (const patch of commitSecrets ? [] : forChart.filter(writesSecretData)) {
    patch.report.error(
      "writes data into a chart's Secret, and would be committed",
      'use helm.valuesFrom, or set commitSecrets',
    );
  }
  const objects = build((level) => ({
    ...addingPart(level.fields, isOwn),
    ...level.metadataFields,
    patches: level.patches.filter((patch) => !patch.isMetadata).map(toEntry),
    images: level.images,
    namespace: level.namespace,
  }));
  // A chart's objects may be rendered with no namespace, and a target that has one would then miss them.
  const patches = forChart.map((patch) =>
    toEntry({ ...patch, options: undefined, target: { ...patch.target, namespace: undefined } }),
  );
  const images = levels.flatMap((level) => level.images);
  const kustomize = {
    patches: patches.length > 0 ? patches : undefined,
    images: images.length > 0 ? images : undefined,
  };
  const namespace = levels.findLast((level) => level.namespace)?.namespace;
  return {
    // The chart names a generated ConfigMap without its hash, and nothing rewrites that.
    objects: withoutNameHashes(objects ?? [], 'ConfigMap'),
    postRenderers: [
      ...(kustomize.patches || kustomize.images ? [{ kustomize }] : []),
      ...(namespace ? [intoNamespace(namespace)] : []),
    ],
  };
}

function merges({ behavior }: JsonObject): boolean {
  return behavior === 'merge' || behavior === 'replace';
}

/** The fields that add objects, with the generators that pass a test. */
function addingPart(fields: JsonObject, keeps: (generator: JsonObject, kind: string) => boolean): JsonObject {
  const { apiVersion, kind, bases, components, generators, generatorOptions } = fields;
  const generated = Object.entries(GENERATED).map(([field, made]) => [
    field,
    listAt(fields, field).filter((entry) => keeps(mapAt(entry), made)),
  ]);
  const resources = listAt(fields, 'resources').filter((entry) => entry !== CHART_OUTPUT);
  return {
    apiVersion,
    kind,
    resources,
    bases,
    components,
    generators,
    generatorOptions,
    ...Object.fromEntries(generated),
  };
}

/** A generator that merges into an object of the chart, or replaces its data, is a patch to that object. */
function generatorPatches(
  kustomization: Kustomization,
  { file, fields, report }: Changes,
  isOwn: (entry: JsonObject, kind: string) => boolean,
): Patch[] {
  return Object.entries(GENERATED).flatMap(([field, kind]) =>
    listAt(fields, field).flatMap((entry, index): Patch[] => {
      const { behavior, ...generator } = mapAt(entry);
      if (isOwn(mapAt(entry), kind)) return [];
      const alone = { generatorOptions: fields.generatorOptions, [field]: [generator] };
      const [made] = kustomization.build(new Map([[file, alone]]), file) ?? [];
      if (!made) return [];
      const { data, binaryData, metadata } = made;
      const common = { target: { kind, name: literally(String(generator.name)) }, report: report.at(field, index) };
      const head = { apiVersion: 'v1', kind, metadata: { ...metadata, name: generator.name, namespace: undefined } };
      const emptying = { ...common, body: { ...head, data: null, binaryData: null, stringData: null } };
      return [...(behavior === 'replace' ? [emptying] : []), { ...common, body: { ...head, data, binaryData } }];
    }),
  );
}

function toEntry({ body, target, options, isMetadata }: Patch): JsonObject {
  // A chart need not have every kind that labels and annotations are set on.
  return { target, patch: (isMetadata ? OPTIONAL_PATCH : '') + toYaml(body), options };
}

/** Whether a patch names one object, and that is not the chart's. */
function isForOneOf(objects: readonly KubernetesObject[], { target, report }: Patch): boolean {
  const name = target.name?.replaceAll('\\', '');
  const matches = reportingPatchErrors(report, () => targetMatcher({ ...target, namespace: undefined }));
  return objects.some((object) => object.kind === target.kind && object.metadata.name === name && matches?.(object));
}

function writesSecretData({ body, target, report }: Patch): boolean {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: '' } };
  const mayBeSecret = reportingPatchErrors(report, () => targetMatcher({ kind: target.kind })(secret));
  if (!mayBeSecret) return false;
  if (Array.isArray(body)) {
    return body.some((step) => /^\/(data|stringData)\b/.test(stringAt(step, 'path') ?? '') && valueAt(step, 'value'));
  }
  return Boolean(valueAt(body, 'data') || valueAt(body, 'stringData'));
}
