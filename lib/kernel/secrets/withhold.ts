import type { Construct } from 'constructs';
import { holdsConcealed, reveal } from '../../base/secret-text';
import { environmentOf } from '../environment';
import { apiOf, describeObject, HELM_RELEASE, type KubernetesObject } from '../kubernetes';
import type { Entry } from '../model';
import { treeAppOf } from '../tree-app';
import { refuseConcealed } from './refuse-concealed';
import { withSecretEnvironment } from './withhold-env';
import { withSecretValues } from './withhold-values';

/** Moves the secrets in free-form parts of the final objects into Secrets, and refuses those that no Secret can carry. */
export function withholdSecrets(chart: Construct, entries: readonly Entry[]): Entry[] {
  if (!treeAppOf(chart) && environmentOf(chart).allowLiteralSecrets) {
    return entries.map((entry) => ({ ...entry, object: reveal(entry.object) as KubernetesObject }));
  }
  return entries.map((given) => {
    const entry = apiOf(given.object) === HELM_RELEASE ? { ...given, object: withSecretValues(chart, given) } : given;
    if (!holdsConcealed(entry.object)) return entry;
    const object = withSecretEnvironment(chart, entry.object, entry.unit.report);
    refuseConcealed(object, describeObject(object), entry.unit.report);
    return { ...entry, object };
  });
}
