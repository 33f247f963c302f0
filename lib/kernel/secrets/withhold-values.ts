import type { Construct } from 'constructs';
import { credentialPaths } from '../../base/credentials';
import { type FieldPath, formatPath } from '../../base/diagnostics';
import {
  isJsonObject,
  type JsonObject,
  type JsonValue,
  leafPaths,
  listAt,
  mapAt,
  mapStrings,
  settle,
  valueAt,
} from '../../base/json';
import { shorten } from '../../base/names';
import { holdsConcealed, reveal, withoutTokens } from '../../base/secret-text';
import { withValue } from '../../base/with-value';
import { toYaml } from '../../base/yaml/writer';
import { environmentOf } from '../environment';
import { VALUE_PLACEHOLDER } from '../inventory';
import type { KubernetesObject } from '../kubernetes';
import type { Entry } from '../model';
import { treeAppOf } from '../tree-app';
import { isDeclaredPublic } from './public';
import { addLiteralSecret, requireSecret, secretObject } from './secrets';

const KEY = 'values.yaml';
const SUFFIX = 'secret-values';
/** A shorter value may stand in another by chance. */
const SHORTEST_PART = 8;
/** Values of our own charts that look like a credential, but hold the name of a Secret or of its key. */
const NAMES_A_SECRET = /^(bootstrap\.secret|awsAccessSecret\.accessKey|metaMonitoring\..*\.passwordSecretKey)$/;

/** Whether an entry of `valuesFrom` is the Secret that this file makes, which shares no key with `values`. */
export function isSecretValues(entry: JsonValue): boolean {
  return String(valueAt(entry, 'name')).endsWith(`-${SUFFIX}`);
}

/**
 * A HelmRelease whose secret values come from a Secret. That is one values file, which every engine can read and which
 * keeps types. Helm cannot merge lists, so a list with a secret in it moves whole.
 */
export function withSecretValues(chart: Construct, { object, unit }: Entry): KubernetesObject {
  const values = mapAt(object, 'spec', 'values');
  const literals = unit.commitSecrets ? [] : literalPaths(chart, values, unit.foreign);
  const concealed = holdsConcealed(values)
    ? leafPaths(values).filter((path) => holdsConcealed(valueAt(values, ...path)))
    : [];
  const moved = [...literals, ...concealed].map(outsideLists);
  if (moved.length === 0) return object;

  const pick = (from: JsonValue): JsonValue =>
    moved.reduce<JsonValue>((part, path) => withValue(part, path, valueAt(from, ...path)), {});
  const blanked = literals.reduce<JsonValue>((all, path) => withValue(all, path, VALUE_PLACEHOLDER), values);
  const outline = settle(mapStrings(pick(blanked), (text) => withoutTokens(text, VALUE_PLACEHOLDER))) as JsonObject;
  const { namespace = 'default', name: release } = object.metadata;
  const { cluster, drivenBy } = environmentOf(chart);
  // A hub keeps its members' Secrets in one namespace.
  const name = `${shorten(drivenBy ? `${namespace}-${release}-${cluster}` : release, 200)}-${SUFFIX}`;
  const fields = [...new Set(moved.map(formatPath))].sort().join(', ');
  requireSecret(chart, {
    namespace,
    name,
    keys: [KEY],
    description: `The values ${fields} of the release ${release}`,
    from: 'user',
    outline,
  });
  addLiteralSecret(
    chart,
    secretObject(namespace, name, undefined, { [KEY]: toYaml(reveal(pick(values)) ?? {}) }),
    unit.report,
  );
  if (treeAppOf(chart)) {
    unit.report.advise(
      `the values ${fields} of release ${namespace}/${release} are secret, so they are written to the secrets folder, as Secret ${name}`,
      'apply or seal it from there, or name what is no secret with --public',
    );
  }
  const spec = {
    ...mapAt(object, 'spec'),
    values: moved.reduce<JsonObject | undefined>(without, values),
    valuesFrom: [...listAt(object, 'spec', 'valuesFrom'), { kind: 'Secret', name, valuesKey: KEY }],
  };
  return settle({ ...object, spec }) as KubernetesObject;
}

/** We know the secret keys of our own charts. In a user's chart, a literal is secret if the program looked it up as one. */
function literalPaths(chart: Construct, values: JsonObject, isForeign = false): FieldPath[] {
  if (!isForeign) {
    return credentialPaths(values).filter(
      (path) => !NAMES_A_SECRET.test(formatPath(path)) && !isDeclaredPublic(chart, values, path),
    );
  }
  const secrets = [...(treeAppOf(chart)?.lookedUpSecrets ?? [])];
  return (secrets.length > 0 ? leafPaths(values) : []).filter((path) => {
    const text = String(valueAt(values, ...path));
    return secrets.some((secret) => text === secret || (secret.length >= SHORTEST_PART && text.includes(secret)));
  });
}

function outsideLists(path: FieldPath): FieldPath {
  const index = path.findIndex((step) => typeof step === 'number');
  return index < 0 ? path : path.slice(0, index);
}

/** A map that is left empty goes too. */
function without(map: JsonObject | undefined, [key = '', ...below]: FieldPath): JsonObject | undefined {
  const { [key]: value, ...rest } = map ?? {};
  const kept = below.length > 0 && isJsonObject(value) ? without(value, below) : undefined;
  const result = kept ? { ...rest, [key]: kept } : rest;
  return Object.keys(result).length > 0 ? result : undefined;
}
