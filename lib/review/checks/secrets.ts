import { type Diagnostic, formatPath } from '../../base/diagnostics';
import { didYouMean } from '../../base/suggest';
import { apiOf } from '../../kernel/kubernetes';
import { secretKeys } from '../../kernel/secrets/folder';
import { finding, mayBeUnseen, oncePerOwner, type RenderedCluster } from '../rendered-cluster';
import { objectsAtRunTime } from '../run-time';
import { secretReferencesOf } from '../secret-references';

interface AvailableSecret {
  /** Absent for a required one, which the user puts wherever it is needed. */
  readonly destination?: string;
  readonly namespace?: string;
  readonly name: string;
  /** Empty when they are not known. */
  readonly keys: readonly string[];
}

/** Secrets, and keys of them, that something needs and that are neither made nor listed as required. */
export function checkSecrets(cluster: RenderedCluster): Diagnostic[] {
  const available: AvailableSecret[] = [
    ...cluster.tree.inventory.secrets,
    ...[...cluster.objects, ...objectsAtRunTime(cluster)]
      .filter(({ object }) => apiOf(object) === '/Secret')
      .map(({ object, destination }) => ({ destination, ...object.metadata, keys: secretKeys(object) })),
  ];
  const isFirst = oncePerOwner();
  return cluster.objects.flatMap((user) =>
    secretReferencesOf(user.object).flatMap(({ namespace, name, key, path, isGuess }) => {
      const near = available.filter(
        (secret) =>
          (secret.destination ?? user.destination) === user.destination &&
          (namespace ?? secret.namespace) === secret.namespace,
      );
      const matches = near.filter((secret) => secret.name === name);
      const address = [namespace, name].filter(Boolean).join('/');
      const field = formatPath(path);
      const severity = isGuess ? 'warning' : 'error';
      if (matches.length === 0) {
        if (mayBeUnseen(cluster, user.destination, namespace) || !isFirst(user, address)) return [];
        const fix =
          didYouMean(
            name,
            near.map((secret) => secret.name),
          ) ?? 'add the Secret, or give it to a secret field as a reference';
        return [finding(user, `Secret ${address} is neither made nor listed as required`, { severity, field, fix })];
      }
      if (key === undefined || matches.some(({ keys }) => keys.length === 0 || keys.includes(key))) return [];
      if (!isFirst(user, `${address} ${key}`)) return [];
      const fix = `use one of: ${matches.flatMap(({ keys }) => keys).join(', ')}`;
      return [finding(user, `Secret ${address} has no key ${key}`, { severity, field, fix })];
    }),
  );
}
