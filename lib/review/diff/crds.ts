import { listAt, stringAt, valueAt } from '../../base/json';
import { describeObject, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import type { Change, Destruction } from './model';
import type { ObjectChange } from './objects';
import { counted } from './show';

/** A CRD's versions in a line each, in place of the hundreds of fields that a new schema changes. */
export function describeVersions({ unit, before, object, fields }: ObjectChange): Change[] {
  const subject = describeObject(object);
  const [old, fresh] = [versionsOf(before), versionsOf(object)];
  const [stored, toStore] = [storedVersion(before), storedVersion(object)];
  const line = (action: Change['action'], field: string): Change => ({ action, subject, unit, field });
  return [
    ...old.filter((name) => !fresh.includes(name)).map((name) => line('removed', `version ${name}`)),
    ...fresh.flatMap((name) => {
      if (!old.includes(name)) return line('added', `version ${name}`);
      const count = fields.filter(({ path }) => path[2] === `[${name}]` && path[3] !== 'storage').length;
      return count > 0 ? line('changed', `version ${name} (${counted(count, 'field')})`) : [];
    }),
    ...(stored === toStore ? [] : [{ ...line('changed', 'stored version'), before: stored, after: toStore }]),
  ];
}

/** The API server refuses a CRD that lacks a version in which it has stored objects. */
export function lostVersion({ unit, before, object }: ObjectChange): Destruction[] {
  const stored = isCrd(object) ? storedVersion(before) : undefined;
  if (stored === undefined || versionsOf(object).includes(stored)) return [];
  return [
    {
      unit,
      change: `${describeObject(object)} loses its stored version ${stored}`,
      consequence: 'The API server refuses the new CRD, because objects are stored in that version.',
      cleanUp: [
        `First install a CRD with both versions, write every object again, and take ${stored} out of status.storedVersions.`,
      ],
    },
  ];
}

function versionsOf(crd: KubernetesObject | undefined): string[] {
  return listAt(crd, 'spec', 'versions').flatMap((version) => stringAt(version, 'name') ?? []);
}

function storedVersion(crd: KubernetesObject | undefined): string | undefined {
  const stored = listAt(crd, 'spec', 'versions').find((version) => valueAt(version, 'storage') === true);
  return stringAt(stored, 'name');
}
