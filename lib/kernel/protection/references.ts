import { isJsonObject, type JsonValue, listAt, stringAt, valueAt } from '../../base/json';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../kubernetes';

/** The kind that a field names, by the word that Kubernetes, operators and charts alike put into its key. */
const KIND_BY_KEY: readonly (readonly [RegExp, string])[] = [
  [/secretStore/i, 'SecretStore'],
  [/secret/i, 'Secret'],
  [/configMap/i, 'ConfigMap'],
  [/serviceAccount/i, 'ServiceAccount'],
];

const ANY_KIND = new RegExp(KIND_BY_KEY.map(([word]) => word.source).join('|'), 'i');

/** How others name an object, as `Kind/name`: an ExternalSecret by the Secret that it makes. */
export function nameForReferences(object: KubernetesObject): string {
  const { kind, metadata } = object;
  if (kind === 'ExternalSecret') return `Secret/${stringAt(object, 'spec', 'target', 'name') ?? metadata.name}`;
  return `${kind === 'ClusterSecretStore' ? 'SecretStore' : kind}/${metadata.name}`;
}

/** What an object needs beside it in order to run, each as `Kind/name`. It errs on the side of too many. */
export function referencesOf(object: KubernetesObject): string[] {
  const found: string[] = [];
  const visit = (value: JsonValue | undefined, kind: string | undefined): void => {
    if (typeof value === 'string' && kind) found.push(`${kind}/${value}`);
    else if (Array.isArray(value)) for (const item of value) visit(item, kind);
    else if (isJsonObject(value)) {
      for (const key of Object.keys(value)) {
        const named = ANY_KIND.test(key) ? KIND_BY_KEY.find(([word]) => word.test(key))?.[1] : undefined;
        visit(value[key], named ?? (key === 'name' ? kind : undefined));
      }
    }
  };
  visit(object.spec, undefined);
  if (apiOf(object) !== HELM_RELEASE) return found;
  const typed = [
    valueAt(object, 'spec', 'chart', 'spec', 'sourceRef') ?? valueAt(object, 'spec', 'chartRef'),
    ...listAt(object, 'spec', 'valuesFrom'),
  ];
  return [...found, ...typed.map((reference) => `${stringAt(reference, 'kind')}/${stringAt(reference, 'name')}`)];
}
