import type { Construct } from 'constructs';
import { ChartState } from './chart-state';
import { mapAt, stringAt } from './json';
import { apiOf, describeObject } from './kubernetes';
import type { Entry } from './model';
import { addLiteralSecret } from './secrets';

/** Takes every plain Secret with data out of the tree, whoever made it, and lists it as required. */
export function divertSecrets(chart: Construct, entries: readonly Entry[]): Entry[] {
  const { secrets, host } = ChartState.of(chart);
  return entries.filter(({ object, unit }) => {
    if (apiOf(object) !== '/Secret' || unit.commitSecrets) return true;
    const keys = [...Object.keys(mapAt(object, 'data')), ...Object.keys(mapAt(object, 'stringData'))];
    if (keys.length === 0) return true;
    if (object.sops !== undefined) {
      unit.report.error(
        `${describeObject(object)} is encrypted with SOPS, and writing it anew would break its checksum`,
        'keep it in a file of its own',
      );
      return false;
    }
    const { name, namespace = 'default' } = object.metadata;
    const description = `A Secret of unit ${unit.name}`;
    const type = stringAt(object, 'type');
    secrets.set(`${namespace}/${name}`, {
      namespace,
      name,
      type,
      keys: [...new Set(keys)].sort(),
      description,
      from: 'user',
    });
    addLiteralSecret(chart, { ...object, metadata: { ...object.metadata, namespace } }, unit.report);
    if (host) {
      unit.report.advise(
        `Secret ${namespace}/${name} of unit ${unit.name} holds data, so it is written to the secrets folder and not to the tree`,
        'apply or seal it from there, or set commitSecrets to have it in git',
      );
    }
    return false;
  });
}
