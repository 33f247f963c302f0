import type { Construct } from 'constructs';
import { type FieldPath, formatPath, type Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonValue } from '../../base/json';
import { holdsConcealed, originsIn, reveal } from '../../base/secret-text';
import { environmentOf } from '../environment';
import { hostOf } from '../host';
import { apiOf, describeObject, HELM_RELEASE, type KubernetesObject } from '../kubernetes';
import type { ClusterModel, Entry } from '../model';
import { withSecretEnvironment } from './withhold-env';
import { withSecretValues } from './withhold-values';

/** Moves the secrets in free-form parts of the final objects into Secrets, and refuses those that no Secret can carry. */
export function withholdSecrets(chart: Construct, entries: readonly Entry[]): Entry[] {
  if (!hostOf(chart) && environmentOf(chart).allowLiteralSecrets) {
    return entries.map((entry) => ({ ...entry, object: reveal(entry.object) as KubernetesObject }));
  }
  return entries.map((given) => {
    const entry = apiOf(given.object) === HELM_RELEASE ? { ...given, object: withSecretValues(chart, given) } : given;
    if (!holdsConcealed(entry.object)) return entry;
    const object = withSecretEnvironment(chart, entry.object, entry.unit.report);
    // The data of a Secret goes to the secrets folder.
    const isDiverted = apiOf(object) === '/Secret' && !entry.unit.commitSecrets;
    const committed = isDiverted ? { ...object, data: undefined, stringData: undefined } : object;
    refuseConcealed(committed, describeObject(object), entry.unit.report);
    return { ...entry, object };
  });
}

/** For secret text in a field that was not meant for it, and that reaches the tree in no object. */
export function checkNothingConcealed({ inventory, rancher, units, literalSecrets, report }: ClusterModel): void {
  const settings = units.map(({ info }) => [info.kustomization, info.metadata, info.fleetYaml]);
  const secrets = literalSecrets.map(({ metadata }) => metadata);
  refuseConcealed({ inventory, rancher, settings, secrets } as JsonValue, "the cluster's records", report);
}

/** Reports each secret text in data that is about to be committed. */
export function refuseConcealed(
  data: JsonValue | undefined,
  subject: string,
  report: Reporter,
  path: FieldPath = [],
): void {
  if (!holdsConcealed(data)) return;
  if (typeof data === 'object' && data !== null && !holdsConcealed(Object.keys(data))) {
    for (const [key, item] of Object.entries(data)) {
      refuseConcealed(item, subject, report, [...path, isJsonObject(data) ? key : Number(key)]);
    }
    return;
  }
  const origins = originsIn(data);
  const flags = origins.map((origin) => `--public ${origin}`).join(' ');
  report.error(
    `${origins.join(' and ') || 'a secret text'} would be committed in ${subject}, at ${formatPath(path)}, which cannot come from a Secret`,
    `keep the value in a Secret and name that Secret there${flags && `; if it is no secret, pass ${flags}`}`,
  );
}
