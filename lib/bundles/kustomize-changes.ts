import { posix } from 'node:path';
import {
  groupOf,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  listAt,
  mapAt,
  parseYaml,
  type Reporter,
  stringAt,
  toYaml,
  valueAt,
} from '../addon';
import { literally, type PatchTarget } from '../patches/target';
import { afterFleet } from './advice';
import type { BundleFolder } from './folder';
import { isInline, type Kustomization, type Level } from './kustomization';
import { annotationPatches, fieldSpecPatches, labelPatches } from './kustomize-metadata';

const EXPRESSIBLE =
  `apiVersion kind metadata sortOptions resources bases components configMapGenerator secretGenerator generators
  generatorOptions patchesStrategicMerge patches patchesJson6902 images replicas namespace commonLabels labels
  commonAnnotations transformers`.split(/\s+/);
const SCALED = 'Deployment|ReplicaSet|ReplicationController|StatefulSet';
const RENAMING = `deliver with Rancher Fleet, or ${afterFleet("set the chart's fullnameOverride instead")}`;
const INSTEAD: Readonly<Record<string, string>> = { namePrefix: RENAMING, nameSuffix: RENAMING };
const USUAL =
  "write it as patches or chart values, move it into a base if it is for the kustomization's own resources, or deliver with Rancher Fleet";

export interface Patch {
  readonly body: JsonValue;
  readonly target: PatchTarget;
  readonly options?: JsonValue;
  /** It stands for labels or annotations, which kustomize itself sets on the kustomization's own objects. */
  readonly isMetadata?: boolean;
  readonly report: Reporter;
}

/** What one kustomization file changes, in the forms that a post-renderer has. */
export interface Changes extends Level {
  /** In the order in which kustomize would apply them. */
  readonly patches: readonly Patch[];
  readonly images: readonly JsonValue[];
  readonly namespace?: string;
  /** The fields that the patches for labels and annotations came from. */
  readonly metadataFields: JsonObject;
}

type Part = Partial<Pick<Changes, 'patches' | 'images' | 'namespace'>> & { readonly metadataConfig?: string };

/** The changes of a kustomization's components, and then its own. What no post-renderer can do is reported by field. */
export function changesOf(
  kustomization: Kustomization,
  level: Level,
  sink: Reporter,
  above: readonly Level[] = [],
): Changes[] {
  const { fields, file } = level;
  const report = level.report.into((diagnostic) => sink.forward(diagnostic));
  for (const field of Object.keys(fields).filter((key) => fields[key] && !EXPRESSIBLE.includes(key)))
    refuse(report.at(field), INSTEAD[field]);
  const components = listAt(fields, 'components').flatMap((entry) => {
    const component = kustomization.levelAt(level, String(entry));
    return component && !above.includes(component) ? changesOf(kustomization, component, sink, [...above, level]) : [];
  });
  const dir = posix.dirname(file);
  const listed = (field: string): Patch[] =>
    listAt(fields, field).flatMap((entry, index) =>
      patchesOf(entry, kustomization.folder, dir, report.at(field, index)),
    );
  const { commonLabels, labels, commonAnnotations } = fields;
  const own: Part = {
    patches: [
      ...listed('patchesStrategicMerge'),
      ...listed('patches'),
      ...listAt(labels).flatMap((entry, index) => labelPatches(mapAt(entry), report.at('labels', index))),
      ...labelPatches({ pairs: commonLabels, includeSelectors: true }, report.at('commonLabels')),
      ...annotationPatches(mapAt(commonAnnotations), report.at('commonAnnotations')),
      ...listed('patchesJson6902'),
      ...listAt(fields, 'replicas').map((entry) => scaling(entry, report.at('replicas'))),
    ],
    images: listAt(fields, 'images'),
    namespace: stringAt(fields, 'namespace'),
  };
  const transformed = listAt(fields, 'transformers').flatMap((entry, index) => {
    const at = report.at('transformers', index);
    const configs = kustomization.configsOf(dir, entry, at);
    if (kustomization.levelAt(level, String(entry))) refuse(at, "name the transformers' files, and not their folder");
    return configs.map((config) => transformerPart(mapAt(config), kustomization.folder, dir, at));
  });
  const parts = [own, ...transformed];
  const changes: Changes = {
    ...level,
    patches: parts.flatMap((part) => part.patches ?? []),
    images: parts.flatMap((part) => part.images ?? []),
    namespace: parts.findLast((part) => part.namespace)?.namespace,
    metadataFields: {
      commonLabels,
      labels,
      commonAnnotations,
      transformers: parts.flatMap((part) => part.metadataConfig ?? []),
    },
  };
  return [...components, changes];
}

function transformerPart(config: JsonObject, folder: BundleFolder, dir: string, report: Reporter): Part {
  const patches = (entry: JsonValue): Patch[] => patchesOf(entry, folder, dir, report);
  const hasFieldSpecs = listAt(config, 'fieldSpecs').length > 0;
  switch (config.apiVersion === 'builtin' && config.kind) {
    case 'LabelTransformer':
    case 'AnnotationsTransformer': {
      const pairs = mapAt(config.labels ?? config.annotations);
      return { patches: fieldSpecPatches(pairs, listAt(config, 'fieldSpecs'), report), metadataConfig: toYaml(config) };
    }
    case 'PatchTransformer':
      return { patches: patches(config) };
    case 'PatchJson6902Transformer':
      return { patches: patches({ ...config, patch: config.jsonOp }) };
    case 'PatchStrategicMergeTransformer':
      return {
        patches: [...listAt(config, 'paths'), ...(config.patches ? [{ patch: config.patches }] : [])].flatMap(patches),
      };
    case 'ReplicaCountTransformer':
      if (listAt(config, 'fieldSpecs').some((spec) => stringAt(spec, 'path') !== 'spec/replicas')) break;
      return {
        patches: listAt(config, 'fieldSpecs').map((spec) =>
          scaling(config.replica, report, stringAt(spec, 'kind') ?? '.*'),
        ),
      };
    case 'ImageTagTransformer':
      if (hasFieldSpecs) break;
      return { images: [mapAt(config, 'imageTag')] };
    case 'NamespaceTransformer':
      if (config.unsetOnly || listAt(config, 'fieldSpecs').some((spec) => stringAt(spec, 'kind'))) break;
      return { namespace: stringAt(config, 'metadata', 'namespace') };
  }
  refuse(report, undefined, `its ${config.kind} `);
  return {};
}

function refuse(report: Reporter, fix = USUAL, subject = ''): void {
  report.error(`${subject}cannot be applied to a chart's objects: a post-renderer takes only patches and images`, fix);
}

function scaling(entry: JsonValue | undefined, report: Reporter, kind = SCALED): Patch {
  const body = {
    apiVersion: 'v1',
    kind: 'Any',
    metadata: { name: 'any' },
    spec: { replicas: valueAt(entry, 'count') },
  };
  return { target: { kind, name: literally(stringAt(entry, 'name') ?? '') }, body, report };
}

function patchesOf(entry: JsonValue, folder: BundleFolder, dir: string, report: Reporter): Patch[] {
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
