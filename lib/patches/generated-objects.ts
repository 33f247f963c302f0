import type { Reporter } from '../base/diagnostics';
import { deepMerge } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import { configMapData, readGeneratorData } from './generators';
import type { CustomPatchesConfig, SecretGeneratorEntry } from './props';

/** What one generator gives: a new object, or a merge patch for one that exists. */
export interface Generated {
  readonly object: KubernetesObject;
  readonly behavior: 'create' | 'replace' | 'merge';
  readonly hashed: boolean;
  readonly report: Reporter;
}

export function readGenerators(config: CustomPatchesConfig, report: Reporter): Generated[] {
  const { configMapGenerator = [], secretGenerator = [] } = config;
  return [
    ...configMapGenerator.map((entry, index) => generate('ConfigMap', entry, report.at('configMapGenerator', index))),
    ...secretGenerator.map((entry, index) => generate('Secret', entry, report.at('secretGenerator', index))),
  ];
}

function generate(kind: 'ConfigMap' | 'Secret', entry: SecretGeneratorEntry, report: Reporter): Generated {
  const { name, namespace = 'default', behavior = 'create', type, options = {} } = entry;
  const { labels, annotations, immutable, disableNameSuffixHash } = options;
  const data = readGeneratorData(entry, report);
  const content =
    kind === 'ConfigMap'
      ? configMapData(data)
      : { type, data: Object.fromEntries([...data].map(([key, value]) => [key, value.toString('base64')])) };
  const object = { apiVersion: 'v1', kind, metadata: { name, namespace, labels, annotations }, ...content };
  return {
    object: { ...object, immutable: immutable || undefined },
    behavior,
    // The hash of a Secret would tie the tree to its value.
    hashed: kind === 'ConfigMap' && !disableNameSuffixHash,
    report,
  };
}

/** The merge patch that does to an object what a `merge` or `replace` generator asks. */
export function generatorPatch({ object, behavior }: Generated): KubernetesObject {
  if (behavior !== 'replace') return object;
  const alone = (field: string): { $patch: string } | null => (object[field] ? { $patch: 'replace' } : null);
  const other = object.kind === 'Secret' ? 'stringData' : 'binaryData';
  return deepMerge(object, { data: alone('data'), [other]: alone(other) }) as KubernetesObject;
}
