import { nameField } from './changes';
import { lostVersion } from './crds';
import { refusedUpdates } from './immutable';
import type { Destruction } from './model';
import type { ObjectChange } from './objects';
import { shortensRetention } from './retention';
import { showValue } from './show';
import { changesVolume } from './volumes';

const VOLUME = {
  consequence:
    'A claim cannot shrink or change its class, and a StatefulSet refuses new claim templates: the update fails, or the data stays behind on the old volume.',
  cleanUp: [
    'To grow a volume, edit its claims and delete the StatefulSet with --cascade=orphan. For anything else, copy the data to a new volume first.',
  ],
};

const RETENTION = {
  consequence: 'Stored data beyond the new limit is deleted soon after, and a revert does not bring it back.',
  cleanUp: ['Export what you still need first.'],
};

/** The changes inside one object that lose data, or that the API server refuses. Two kinds can be left to another check. */
export function updateLosses(change: ObjectChange, { volumes = true, retention = true }): Destruction[] {
  const { unit, object, fields } = change;
  // A Secret's values are never shown, and a CRD's schema only describes such fields.
  const isSkipped = object.kind === 'Secret' || object.kind === 'CustomResourceDefinition';
  const losses = (isSkipped ? [] : fields).flatMap((field) => {
    const isVolume = volumes && changesVolume(object, field);
    if (!isVolume && !(retention && shortensRetention(field))) return [];
    const { subject, field: name } = nameField(object, field);
    const isKnown = field.before !== undefined && field.after !== undefined;
    const what = isVolume ? 'a volume changes' : `a retention ${isKnown ? 'gets' : 'may get'} shorter`;
    const text = `${what}: ${subject} ${name} ${showValue(field.before)} -> ${showValue(field.after)}`;
    return [{ unit, change: text, ...(isVolume ? VOLUME : RETENTION) }];
  });
  const rest = isSkipped ? fields : fields.filter((field) => !changesVolume(object, field));
  return [...losses, ...refusedUpdates({ ...change, fields: rest }), ...lostVersion(change)];
}
