import { posix } from 'node:path';
import {
  groupOf,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type KubernetesObject,
  listAt,
  mapAt,
  mergePatch,
  parseYaml,
  type Reporter,
  stringAt,
  toYaml,
  valueAt,
} from '../addon';
import { reportingPatchErrors } from '../patches/patch-error';
import { literally, type PatchTarget, targetMatcher } from '../patches/target';
import { withoutNameHashes } from '../patches/user-secrets';
import { CHART_OUTPUT, isInline, type Kustomization } from './kustomization';

const ADDING = ['resources', 'bases', 'configMapGenerator', 'secretGenerator'];
const PATCHING = ['patchesStrategicMerge', 'patches', 'patchesJson6902'];
const HARMLESS = [
  'apiVersion',
  'kind',
  'metadata',
  'generatorOptions',
  'sortOptions',
  'images',
  'replicas',
  'namespace',
];
const SCALED = 'Deployment|ReplicaSet|ReplicationController|StatefulSet';

/** What a kustomization does to a chart, in the two parts that Flux can take. */
export interface ChartKustomization {
  /** What it adds. */
  readonly objects: readonly KubernetesObject[];
  /** What it changes. */
  readonly postRenderers: readonly JsonObject[];
}

interface Patch {
  readonly body: JsonValue;
  readonly target: PatchTarget;
  readonly options?: JsonValue;
  readonly report: Reporter;
}

/** The post-renderer that moves every object of a release. */
export function intoNamespace(namespace: string): JsonObject {
  const patch = toYaml([{ op: 'add', path: '/metadata/namespace', value: namespace }]);
  return { kustomize: { patches: [{ target: { kind: '.*' }, patch }] } };
}

/** Flux runs no kustomization over a chart, so its own objects are built here and its patches become a post-renderer. */
export function splitKustomization(
  kustomization: Kustomization,
  commitSecrets = false,
): ChartKustomization | undefined {
  const { fields, report } = kustomization;
  const others = Object.keys(fields).filter(
    (key) => fields[key] && ![...ADDING, ...PATCHING, ...HARMLESS].includes(key),
  );
  for (const field of others) {
    report
      .at(field)
      .error(
        "cannot be applied to a chart's objects: Flux takes only patches and images for those",
        "write it as patches or chart values, or move it into a base if it is for the kustomization's own resources",
      );
  }
  if (others.length > 0) return undefined;
  const patches = PATCHING.flatMap((field) =>
    listAt(fields, field).flatMap((entry, index) => patchesOf(entry, kustomization, report.at(field, index))),
  );
  const own = {
    ...Object.fromEntries([...ADDING, 'generatorOptions'].map((field) => [field, fields[field]])),
    resources: listAt(fields, 'resources').filter((entry) => entry !== CHART_OUTPUT),
  };
  const adds = ADDING.some((field) => listAt(own, field).length > 0);
  const plain = adds ? kustomization.build(own) : [];
  if (!plain) return undefined;
  const named = withoutNameHashes(withoutNameHashes(plain, 'ConfigMap'), 'Secret');
  const forChart = patches.filter((patch) => !isForOneOf(named, patch));
  for (const patch of commitSecrets ? [] : forChart.filter(writesSecretData)) {
    patch.report.error(
      "writes data into a chart's Secret, and would be committed",
      'use helm.valuesFrom, or set commitSecrets',
    );
  }
  const scaling = listAt(fields, 'replicas').map((entry) =>
    mergePatch(
      { kind: SCALED, name: literally(stringAt(entry, 'name') ?? '') },
      { spec: { replicas: valueAt(entry, 'count') } },
    ),
  );
  const { images } = fields;
  const namespace = stringAt(fields, 'namespace');
  const changes = patches.length + scaling.length > 0 || images || namespace;
  const objects =
    adds && changes
      ? kustomization.build({ ...own, patches: [...patches.map(toEntry), ...scaling], images, namespace })
      : plain;
  // A chart's objects may be rendered with no namespace, and a target that has one would then miss them.
  const entries = [
    ...forChart.map((patch) =>
      toEntry({ ...patch, options: undefined, target: { ...patch.target, namespace: undefined } }),
    ),
    ...scaling,
  ];
  return {
    // The chart names a generated ConfigMap without its hash, and nothing rewrites that.
    objects: withoutNameHashes(objects ?? [], 'ConfigMap'),
    postRenderers: [
      ...(entries.length > 0 || images
        ? [{ kustomize: { patches: entries.length > 0 ? entries : undefined, images } }]
        : []),
      ...(namespace ? [intoNamespace(namespace)] : []),
    ],
  };
}

function patchesOf(entry: JsonValue, { folder, dir }: Kustomization, report: Reporter): Patch[] {
  const given = typeof entry === 'string' ? { [isInline(entry) ? 'patch' : 'path']: entry } : entry;
  const [path, text = ''] = [stringAt(given, 'path'), stringAt(given, 'patch')];
  const documents = path
    ? folder.documents(posix.join(dir, path), report)
    : parseYaml(text, `${report.locate().source} (the patch)`, report);
  return (documents ?? []).flatMap(({ value: body }) => {
    const options = valueAt(given, 'options');
    if (isJsonObject(valueAt(given, 'target'))) return [{ body, target: mapAt(given, 'target'), options, report }];
    const [kind, name] = [stringAt(body, 'kind'), stringAt(body, 'metadata', 'name')];
    if (!kind || !name) {
      report.error('needs a target, or a kind and a metadata.name');
      return [];
    }
    const group = literally(groupOf({ apiVersion: stringAt(body, 'apiVersion') ?? '' })) || undefined;
    return [{ body, target: { group, kind, name: literally(name) }, options, report }];
  });
}

function toEntry({ body, target, options }: Patch): JsonObject {
  return { target, patch: toYaml(body), options };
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
