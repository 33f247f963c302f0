import { stringAt } from '../../base/json';
import type { ClusterTree } from '../../engines/cluster-tree';
import type { Departure } from '../../engines/departure';
import type { SecretRecord } from '../../kernel/inventory';
import { apiOf, describeObject, HELM_RELEASE, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import { describeVersions } from './crds';
import type { Change } from './model';
import type { ObjectChange } from './objects';
import { type FieldChange, joinPath } from './values';

/** What a reviewer reads about a cluster that both trees have. */
export function changesOf(
  before: ClusterTree,
  after: ClusterTree,
  objects: readonly ObjectChange[],
  departures: readonly Departure[],
): Change[] {
  const [old, fresh] = [before.inventory, after.inventory];
  const delivery = { action: 'changed', subject: 'delivery', before: old.delivery, after: fresh.delivery } as const;
  const [oldUnits, newUnits] = [old, fresh].map(({ units }) => new Map(units.map(({ name }) => [name, name])));
  return [
    ...(old.delivery === fresh.delivery ? [] : [delivery]),
    ...compare(oldUnits, newUnits).map(([unit, action]) => ({ action, subject: `unit ${unit}`, unit })),
    ...compare(requiredSecrets(old.secrets), requiredSecrets(fresh.secrets)).map(([subject, action]) => ({
      action,
      subject,
    })),
    ...departures.map(departureChange),
    // A new unit is one line, without its objects.
    ...objects.filter((change) => change.before || oldUnits?.has(change.unit)).flatMap(describeChange),
    ...compare(before.otherFiles(), after.otherFiles()).map(([path, action]) => ({ action, subject: `file ${path}` })),
  ];
}

function compare(
  before: ReadonlyMap<string, string> = new Map(),
  after: ReadonlyMap<string, string> = new Map(),
): [string, Change['action']][] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key): [string, Change['action']][] => {
    if (!before.has(key)) return [[key, 'added']];
    if (!after.has(key)) return [[key, 'removed']];
    return before.get(key) === after.get(key) ? [] : [[key, 'changed']];
  });
}

function requiredSecrets(secrets: readonly SecretRecord[]): Map<string, string> {
  return new Map(
    secrets.map(({ namespace, name, keys, outline }) => [
      `required Secret ${namespace}/${name}`,
      JSON.stringify([keys, outline]),
    ]),
  );
}

export function departureChange({ object, unit, member, fate, movesTo, removal }: Departure): Change {
  const isLeftBehind = movesTo === undefined && (fate === 'left' || fate === 'maybe-deleted');
  return {
    action: movesTo === undefined ? 'removed' : 'changed',
    subject: describeObject(object) + (member === undefined ? '' : ` on ${member}`),
    unit,
    fate,
    movesTo,
    removal: isLeftBehind ? removal : undefined,
  };
}

export function describeChange(change: ObjectChange): Change[] {
  const { unit, before, object, fields } = change;
  const subject = describeObject(object);
  if (!before) return [{ action: 'added', subject, unit }];
  // Not even ciphertext goes into a pull-request comment.
  if (object.kind === 'Secret') return [{ action: 'changed', subject, unit }];
  const isProtection = ({ path }: FieldChange): boolean => path[0] === 'dataProtection';
  const isVersion = ({ path }: FieldChange): boolean => isCrd(object) && path[1] === 'versions';
  const own = fields.filter((field) => !isProtection(field) && !isVersion(field));
  return [
    ...(restarts(change) ? [{ action: 'changed', subject, unit, restarts: true } as const] : []),
    ...(fields.some(isVersion) ? describeVersions(change) : []),
    ...own.map(
      (field): Change => ({
        action: field.before === undefined ? 'added' : field.after === undefined ? 'removed' : 'changed',
        ...nameField(object, field),
        unit,
        before: field.before,
        after: field.after,
      }),
    ),
    ...(fields.some(isProtection) ? [{ action: 'changed', subject, unit, field: 'data protection' } as const] : []),
  ];
}

/** A workload replaces its pods when their template changes. */
function restarts({ object, fields }: ObjectChange): boolean {
  return (
    /^apps\/(Deployment|StatefulSet|DaemonSet)$/.test(apiOf(object)) &&
    stringAt(object, 'spec', 'updateStrategy', 'type') !== 'OnDelete' &&
    fields.some(({ path }) => path[0] === 'spec' && path[1] === 'template')
  );
}

/** A release's values are named as the chart's documentation names them. */
export function nameField(object: KubernetesObject, { path }: FieldChange): { subject: string; field: string } {
  const { namespace, name } = object.metadata;
  return apiOf(object) === HELM_RELEASE && path[0] === 'spec' && path[1] === 'values' && path.length > 2
    ? { subject: `release ${namespace}/${name}`, field: joinPath(path.slice(2)) }
    : { subject: describeObject(object), field: joinPath(path) };
}
