import type { Construct } from 'constructs';
import {
  holdsConcealed,
  type JsonObject,
  labelOf,
  leafPaths,
  literalCredentials,
  type Reporter,
  refuseCredentials,
  useSecret,
  valueAt,
  withValue,
} from '../../addon';

const SECRET_FIELD = /passw|secret|token|_key$|_key_id$|^key$/i;

interface OutputUse {
  /** The output's field under `customOutputs`. */
  readonly key: string;
  readonly namespace: string;
  readonly report: Reporter;
}

/** An output's spec in which each secret `{ value }` is read from a Secret. A credential of any other form is refused. */
export function useOutputSecrets(
  scope: Construct,
  spec: JsonObject,
  { key, namespace, report }: OutputUse,
): JsonObject {
  const literals = new Set(literalCredentials(scope, spec).map((path) => path.join('.')));
  const paths = leafPaths(spec).filter((path) => {
    const value = valueAt(spec, ...path);
    if (path.at(-1) !== 'value' || !value || Object.keys(valueAt(spec, ...path.slice(0, -1)) ?? {}).length > 1)
      return false;
    return holdsConcealed(value) || literals.has(path.join('.')) || SECRET_FIELD.test(String(path.at(-2)));
  });
  const fields = paths.map((path) => ({
    at: path.slice(0, -1),
    part: path.slice(0, -1).join('.'),
    value: String(valueAt(spec, ...path)),
  }));
  let result = spec;
  if (fields.length > 0) {
    const secret = useSecret(scope, {
      namespace,
      name: labelOf('log-output', key),
      format: {
        description: `The credentials of the log output ${key}`,
        parts: Object.fromEntries(fields.map(({ part }) => [part, {}])),
        keys: Object.fromEntries(fields.map(({ part }) => [part, part])),
      },
      source: Object.fromEntries(fields.map(({ part, value }) => [part, value])),
      report,
    });
    for (const { at, part } of fields)
      result = withValue(result, at, { valueFrom: { secretKeyRef: secret.keyRef(part) } }) as JsonObject;
  }
  refuseCredentials(scope, result, 'use a field of the output that takes valueFrom.secretKeyRef', report);
  return result;
}
