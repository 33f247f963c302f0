import type { Construct } from 'constructs';
import {
  addTransform,
  deepMerge,
  ensureNamespace,
  identityOf,
  isKeyless,
  type KubernetesObject,
  keyedSecret,
  podIdentityOf,
  type Reporter,
  storeNamedBy,
  Unit,
  useSecret,
} from '../../addon';
import { EXTERNAL_SECRETS_NAMESPACE as namespace } from './chart';
import type { SecretStore } from './props';
import { CREDENTIAL_KEYS, providerOf, usesOperatorIdentity } from './providers';

/** The name of a store's unit, and of its service account or Secret. */
export function storeUnitName(store: string): string {
  return `secret-store-${store}`;
}

/** Each store has a service account of its own, which no SecretStore of another namespace can name. */
export function addStore(scope: Construct, name: string, store: SecretStore, report: Reporter): void {
  const own = storeUnitName(name);
  const credentials = store.type === 'vault' ? { workloadIdentity: {} } : store.credentials;
  const secret = isKeyless(credentials)
    ? undefined
    : useSecret(scope, {
        namespace,
        name: own,
        format: keyedSecret(`Credentials for the secret store ${name}`, CREDENTIAL_KEYS[store.type]),
        source: credentials,
        report: report.at('credentials'),
      });
  const account: KubernetesObject = {
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { name: own, namespace, annotations: podIdentityOf(credentials)?.annotations },
    automountServiceAccountToken: false,
  };
  const object: KubernetesObject = {
    apiVersion: 'external-secrets.io/v1',
    kind: 'ClusterSecretStore',
    metadata: { name },
    spec: { provider: providerOf(store, own, secret) },
  };
  ensureNamespace(scope, namespace);
  new Unit(scope, own).add(secret || usesOperatorIdentity(store) ? undefined : account, object);
  limitReaders(scope, object, store);
}

/** With no conditions, whoever can create an ExternalSecret in any namespace could read the whole store. */
function limitReaders(
  scope: Construct,
  store: KubernetesObject,
  { namespaces = [], namespaceLabels }: SecretStore,
): void {
  addTransform(scope, (entries) => {
    const readers = entries
      .filter(({ object }) => storeNamedBy(object) === store.metadata.name)
      .flatMap(({ object }) => object.metadata.namespace ?? []);
    const conditions = [
      { namespaces: [...new Set([...readers, ...namespaces])].sort() },
      ...(namespaceLabels ? [{ namespaceSelector: { matchLabels: namespaceLabels } }] : []),
    ];
    return entries.map((entry) =>
      identityOf(entry.object) === identityOf(store)
        ? { ...entry, object: deepMerge({ spec: { conditions } }, entry.object) as KubernetesObject }
        : entry,
    );
  });
}
