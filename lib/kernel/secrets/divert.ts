import type { Construct } from 'constructs';
import { stringAt } from '../../base/json';
import { ChartState } from '../chart-state';
import { environmentOf } from '../environment';
import { apiOf, describeObject, type KubernetesObject } from '../kubernetes';
import type { Entry } from '../model';
import { secretKeys } from './folder';
import { REQUIRED_SECRETS, secretsOf } from './registries';
import { addLiteralSecret } from './secrets';

/** Takes every plain Secret with data out of the tree, whoever made it, and lists it as required. */
export function divertSecrets(chart: Construct, entries: readonly Entry[]): Entry[] {
  const { treeApp } = ChartState.of(chart);
  return entries.filter(({ object, unit }) => {
    if (apiOf(object) !== '/Secret' || unit.commitSecrets || secretKeys(object).length === 0) return true;
    if (object.sops !== undefined) {
      unit.report.error(
        `${describeObject(object)} is encrypted with SOPS, and writing it anew would break its checksum`,
        'keep it in a file of its own',
      );
      return false;
    }
    if (!treeApp && environmentOf(chart).allowLiteralSecrets) return true;
    const { id } = recordSecret(chart, object, `A Secret of unit ${unit.name}`);
    const { namespace = 'default' } = object.metadata;
    addLiteralSecret(chart, { ...object, metadata: { ...object.metadata, namespace } }, unit.report);
    if (treeApp) {
      unit.report.advise(
        `Secret ${id} of unit ${unit.name} holds data, so it is written to the secrets folder and not to the tree`,
        'apply or seal it from there, or set commitSecrets to have it in git',
      );
    }
    return false;
  });
}

/** Lists a whole Secret as required, and gives the keys that a consumer has asked of it and that it lacks. */
export function recordSecret(
  scope: Construct,
  secret: KubernetesObject,
  description: string,
): { readonly id: string; readonly missing: readonly string[] } {
  const { name, namespace = 'default' } = secret.metadata;
  const id = `${namespace}/${name}`;
  const known = secretsOf(scope).get(id);
  const own = secretKeys(secret);
  const keys = [...new Set([...(known?.keys ?? []), ...own])].sort();
  const record = known ?? { namespace, name, type: stringAt(secret, 'type'), keys, description, from: 'user' };
  REQUIRED_SECRETS.add(scope, { ...record, keys });
  return { id, missing: keys.filter((key) => !own.includes(key)) };
}
