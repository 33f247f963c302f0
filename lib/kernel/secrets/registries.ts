import type { Construct } from 'constructs';
import type { SecretRecord } from '../inventory';
import type { KubernetesObject } from '../kubernetes';
import { clusterSoFar, defineRegistry } from '../registry';

/** The Secrets that must exist on the cluster, with a record for each consumer. */
export const REQUIRED_SECRETS = defineRegistry<SecretRecord>('flotilla/required-secrets');

/** Secrets with data, by `namespace/name`. A later item replaces an earlier one, or without `secret` removes it. */
export const LITERAL_SECRETS = defineRegistry<{ readonly id: string; readonly secret?: KubernetesObject }>(
  'flotilla/literal-secrets',
);

/** The required Secrets so far, by `namespace/name`. */
export function secretsOf(scope: Construct): ReadonlyMap<string, SecretRecord> {
  return mergeSecretRecords(clusterSoFar(scope).all(REQUIRED_SECRETS));
}

/** One record for each Secret: that of its first consumer, with the keys of them all. */
export function mergeSecretRecords(records: readonly SecretRecord[]): Map<string, SecretRecord> {
  const secrets = new Map<string, SecretRecord>();
  for (const record of records) {
    const id = `${record.namespace}/${record.name}`;
    const known = secrets.get(id);
    const generate = (known?.generate || record.generate) && { ...known?.generate, ...record.generate };
    secrets.set(id, {
      ...record,
      ...known,
      keys: [...new Set([...(known?.keys ?? []), ...record.keys])].sort(),
      generate,
      users: (known?.users || record.users) && { ...known?.users, ...record.users },
    });
  }
  return secrets;
}

/** The Secrets with data so far, by `namespace/name`. They are never written into the tree. */
export function literalSecretsOf(scope: Construct): ReadonlyMap<string, KubernetesObject> {
  const secrets = new Map<string, KubernetesObject>();
  for (const { id, secret } of clusterSoFar(scope).all(LITERAL_SECRETS)) {
    if (secret) secrets.set(id, secret);
    else secrets.delete(id);
  }
  return secrets;
}
