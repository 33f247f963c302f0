import { type FieldPath, formatPath, type Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonValue } from '../../base/json';
import { holdsConcealed, originsIn } from '../../base/secret-text';
import type { ClusterModel } from '../model';

/** For secret text in a field that was not meant for it, and that reaches the tree in no object. */
export function checkNothingConcealed({ inventory, units, literalSecrets, report }: ClusterModel): void {
  const settings = units.map(({ info: { report: _, sopsFiles: __, ...props } }): object => props);
  const secrets = literalSecrets.map(({ metadata }) => metadata);
  refuseConcealed({ inventory, settings, secrets } as JsonValue, "the cluster's records", report);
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
