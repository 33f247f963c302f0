import type { SecretRecord } from '../../kernel/inventory';
import { apiOf, describeObject, HELM_RELEASE, type KubernetesObject } from '../../kernel/kubernetes';
import type { Change } from './model';
import type { ObjectChange } from './objects';
import type { StoredCluster } from './stored-cluster';
import { type FieldChange, joinPath } from './values';

/** What a reviewer reads about a cluster that both trees have. `objects` covers the units that both have. */
export function changesOf(
  before: StoredCluster,
  after: StoredCluster,
  objects: ReadonlyMap<string, readonly ObjectChange[]>,
): Change[] {
  const [old, fresh] = [before.inventory, after.inventory];
  const delivery = { action: 'changed', subject: 'delivery', before: old.delivery, after: fresh.delivery } as const;
  return [
    ...(old.delivery === fresh.delivery ? [] : [delivery]),
    ...compare(before.units, after.units, () => true).map(([unit, action]) => ({
      action,
      subject: `unit ${unit}`,
      unit,
    })),
    ...compare(requiredSecrets(old.secrets), requiredSecrets(fresh.secrets), Object.is).map(([subject, action]) => ({
      action,
      subject,
    })),
    ...[...objects].flatMap(([unit, list]) => list.flatMap((change) => describe(unit, change))),
    ...compare(before.files, after.files, Object.is).map(([path, action]) => ({ action, subject: `file ${path}` })),
  ];
}

function compare<T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
  same: (a: T | undefined, b: T | undefined) => boolean,
): [string, Change['action']][] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key): [string, Change['action']][] => {
    if (!before.has(key)) return [[key, 'added']];
    if (!after.has(key)) return [[key, 'removed']];
    return same(before.get(key), after.get(key)) ? [] : [[key, 'changed']];
  });
}

function requiredSecrets(secrets: readonly SecretRecord[]): Map<string, string> {
  return new Map(secrets.map(({ namespace, name, keys }) => [`required Secret ${namespace}/${name}`, String(keys)]));
}

function describe(unit: string, { before, after, object, fields }: ObjectChange): Change[] {
  const subject = describeObject(object);
  if (!before || !after) return [{ action: before ? 'removed' : 'added', subject, unit }];
  // Not even ciphertext goes into a pull-request comment.
  if (object.kind === 'Secret') return [{ action: 'changed', subject, unit }];
  return fields.map((field) => ({
    action: field.before === undefined ? 'added' : field.after === undefined ? 'removed' : 'changed',
    ...nameField(object, field),
    unit,
    before: field.before,
    after: field.after,
  }));
}

/** A release's values are named as the chart's documentation names them. */
export function nameField(object: KubernetesObject, { path }: FieldChange): { subject: string; field: string } {
  const { namespace, name } = object.metadata;
  return apiOf(object) === HELM_RELEASE && path[0] === 'spec' && path[1] === 'values' && path.length > 2
    ? { subject: `release ${namespace}/${name}`, field: joinPath(path.slice(2)) }
    : { subject: describeObject(object), field: joinPath(path) };
}
