import { join } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { toYaml } from '../base/yaml/writer';
import type { SecretRecord } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import { secretFileStem, secretId, valuesOf } from '../kernel/secrets/folder';
import { secretObject } from '../kernel/secrets/secrets';
import { generateUsers } from './generate-users';
import { makePrivateFolder, writePrivate } from './private-files';
import { canBeRandom, GENERATORS } from './random';
import { decrypt, KEY_ADVICE } from './sops';
import type { ClusterSecrets, Workspace } from './workspace';

interface Need {
  readonly cluster: ClusterSecrets;
  readonly record: SecretRecord;
}

/** Makes each missing Secret that may be random, and gives the files written. One that exists, even only sealed, stays. */
export async function generateSecrets({ clusters }: Workspace, report: Reporter): Promise<string[]> {
  // Also for the Secrets that the user is to save there, so that git ignores them from the start.
  for (const { chosen, required, plainFolder } of clusters)
    if (chosen && required.length > 0) makePrivateFolder(plainFolder);
  const written: string[] = [];
  for (const group of groupsOf(clusters)) {
    const missing = group.filter((need) => need.cluster.chosen && canBeRandom(need.record) && !exists(need));
    const [first] = missing;
    const values = first && (await knownValues(group, first, report));
    if (!values) continue;
    for (const { cluster, record } of missing) {
      const text = Object.entries(record.generate ?? {}).map(([key, generator]) => {
        const slot = slotOf(group, key);
        values.set(slot, values.get(slot) ?? GENERATORS[generator]());
        return [key, values.get(slot)];
      });
      const path = join(cluster.plainFolder, `${secretFileStem(record)}.yaml`);
      const secret = secretObject(record.namespace, record.name, record.type, Object.fromEntries(text));
      writePrivate(path, toYaml(secret), 'wx');
      written.push(path);
    }
  }
  for (const cluster of clusters) if (cluster.chosen) written.push(...(await generateUsers(cluster, report)));
  return written;
}

/** The Secrets that must hold the same values. Most are alone in their group. */
function groupsOf(clusters: readonly ClusterSecrets[]): Iterable<Need[]> {
  const groups = new Map<string | SecretRecord, Need[]>();
  for (const cluster of clusters) {
    for (const record of cluster.required) {
      const group = groups.get(record.shared ?? record) ?? [];
      groups.set(record.shared ?? record, group);
      group.push({ cluster, record });
    }
  }
  return groups.values();
}

function exists({ cluster, record }: Need): boolean {
  return cluster.plain.has(secretId(record)) || cluster.sealed.has(secretId(record));
}

/** Clusters may give the one key of a shared Secret different names. */
function slotOf(group: readonly Need[], key: string): string {
  return group.every(({ record }) => record.keys.length === 1) ? '' : key;
}

/** The values that a group has already, or `undefined` after reporting that they cannot be known. */
async function knownValues(
  group: readonly Need[],
  wanted: Need,
  report: Reporter,
): Promise<Map<string, string> | undefined> {
  const values = new Map<string, string>();
  const refuse = (reason: string, fix: string): undefined => {
    const message = `Secret ${secretId(wanted.record)} must have the same values as ${reason}`;
    report.forward({ severity: 'error', cluster: wanted.cluster.name, message, fix });
    return undefined;
  };
  const take = ({ record }: Need, secret: KubernetesObject): boolean =>
    [...valuesOf(secret)].every(([key, bytes]) => {
      if (!record.keys.includes(key)) return true;
      const [slot, value] = [slotOf(group, key), bytes.toString()];
      values.set(slot, values.get(slot) ?? value);
      return values.get(slot) === value;
    });
  for (const need of group) {
    const file = need.cluster.plain.get(secretId(need.record));
    if (file && !take(need, file.secret))
      return refuse(`others, and ${file.path} differs from them`, 'make them agree');
  }
  for (const need of group) {
    const { cluster, record } = need;
    if (record.keys.every((key) => values.has(slotOf(group, key)))) continue;
    if (record.from === 'external-secrets') {
      return refuse(`the one that External Secrets makes on cluster ${cluster.name}`, 'take it from the same store');
    }
    const file = cluster.sealed.get(secretId(record));
    if (!file) continue;
    const opened = await decrypt(file);
    if (!opened) return refuse(`${file.path}, which sops cannot open`, KEY_ADVICE);
    if (!take(need, opened)) return refuse(`others, and ${file.path} differs from them`, 'make them agree');
  }
  return values;
}
