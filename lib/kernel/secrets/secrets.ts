import type { Construct } from 'constructs';
import type { Reporter } from '../../base/diagnostics';
import { mapStrings } from '../../base/json';
import { holdsConcealed, revealText } from '../../base/secret-text';
import { didYouMean } from '../../base/suggest';
import { oncePerApp } from '../app-cache';
import { ChartState } from '../chart-state';
import { environmentOf } from '../environment';
import type { SecretGenerator, SecretRecord, UsersLayout } from '../inventory';
import type { KubernetesObject, StringMap } from '../kubernetes';
import { ensureNamespace } from '../namespaces';
import { addShared } from '../shared-units';
import { externalSecret } from './external';
import type { SecretReference } from './props';
import { LITERAL_SECRETS, literalSecretsOf, REQUIRED_SECRETS } from './registries';

/** Holds sealed Secrets, and literal ones where a stock chart allows them. */
export const SECRETS_UNIT = 'secrets';
/** Apart from the sealed Secrets, which must not wait for the operator's CRD. */
const EXTERNAL_SECRETS_UNIT = 'secret-syncs';

/** Stands for a secret whose variable or file is absent, in a run that writes no Secret. */
export const UNSET_SECRET = 'flotilla-unset-secret';

/** A key whose content is put together from several parts. */
export interface ComposedKey<Part extends string> {
  compose(parts: Readonly<Record<Part, string>>): string;
  /** The same in External Secrets' template language, where `compose` does more than join text. */
  readonly template?: string;
}

/** A Secret as its consumer reads it. Users give its parts; a part must not be called `name`. */
export interface SecretFormat<Part extends string> {
  readonly description: string;
  /** @default 'Opaque' */
  readonly type?: string;
  readonly parts: Readonly<Record<Part, SecretPart>>;
  /** Each key of the Secret: the part that it holds, or how it is composed. */
  readonly keys: Readonly<Record<string, NoInfer<Part> | ComposedKey<NoInfer<Part>>>>;
  /** Further keys that the parts decide on, such as one per user. The inventory cannot list them. */
  readonly moreKeys?: {
    compose(parts: Readonly<Record<Part, string>>): StringMap;
    /** The same as a YAML map in External Secrets' template language. */
    readonly template?: string;
  };
  /** Whether the consumer can be told other key names. */
  readonly renamable?: boolean;
  /** See `SecretRecord.shared`. */
  readonly shared?: string;
  /** See `SecretRecord.users`. */
  readonly users?: UsersLayout;
}

export interface SecretPart {
  readonly generate?: SecretGenerator;
  /** Says what is wrong with a literal, without quoting it. */
  readonly problem?: (value: string) => string | undefined;
}

export interface SecretUse<Part extends string> {
  readonly namespace: string;
  /** The Secret's name unless the user refers to their own. */
  readonly name: string;
  readonly format: SecretFormat<Part>;
  /** The user's field. A string is the value of the only part; absent means that the user makes the Secret. */
  readonly source: string | Readonly<Partial<Record<NoInfer<Part>, string>>> | SecretReference | undefined;
  /** At the user's field. */
  readonly report: Reporter;
}

/** How a consumer names the Secret. */
export interface SecretHandle {
  readonly name: string;
  /** The real name of a documented key. */
  key(documented: string): string;
  /** A `secretKeyRef`. */
  keyRef(documented: string): { readonly name: string; readonly key: string };
}

export function isSecretReference(source: unknown): source is SecretReference {
  return typeof source === 'object' && source !== null && ('name' in source || 'externalSecret' in source);
}

/** Takes a secret field in any of its forms. Only the Secret's name and keys come back, so no value can reach the tree. */
export function useSecret<Part extends string>(scope: Construct, use: SecretUse<Part>): SecretHandle {
  const { namespace, format, source, report } = use;
  const reference = isSecretReference(source) ? source : undefined;
  const own = reference && 'name' in reference ? reference : undefined;
  const external = reference && 'externalSecret' in reference ? reference.externalSecret : undefined;
  const name = own?.name ?? use.name;
  const key = (documented: string): string => own?.keys?.[documented] ?? documented;
  if (own?.keys) checkRenames(own.keys, format, report.at('keys'));

  const random = Object.entries(format.keys).flatMap(([documented, content]) => {
    const generator = typeof content === 'string' ? format.parts[content].generate : undefined;
    return generator && !external ? [[key(documented), generator] as const] : [];
  });
  requireSecret(scope, {
    namespace,
    name,
    type: format.type,
    keys: Object.keys(format.keys).map(key),
    description: format.description,
    field: report.recordedField,
    from: external ? 'external-secrets' : 'user',
    generate: random.length > 0 ? Object.fromEntries(random) : undefined,
    shared: format.shared,
    users: format.users,
  });
  if (external) {
    const object = externalSecret({ namespace, name }, format, external, report.at('externalSecret'));
    addShared(scope, { name: EXTERNAL_SECRETS_UNIT }, object);
  } else if (source !== undefined && !reference) {
    const data = literalData(
      scope,
      format,
      mapStrings(source as string | StringMap, revealText) as string | StringMap,
      report,
    );
    if (data) addLiteralSecret(scope, secretObject(namespace, name, format.type, data), report);
  }
  return { name, key, keyRef: (documented) => ({ name, key: key(documented) }) };
}

/** Lists a Secret in the inventory. Several consumers of one Secret add up their keys. */
export function requireSecret(scope: Construct, record: SecretRecord): void {
  REQUIRED_SECRETS.add(scope, record);
  ensureNamespace(scope, record.namespace);
}

/** Sends a Secret with data to the folder that git ignores. A stock chart has no such folder. */
export function addLiteralSecret(scope: Construct, secret: KubernetesObject, report: Reporter): void {
  const { treeApp } = ChartState.of(scope);
  const id = `${secret.metadata.namespace}/${secret.metadata.name}`;
  const known = literalSecretsOf(scope).get(id);
  LITERAL_SECRETS.add(scope, { id, secret });
  if (known) {
    if (JSON.stringify(known) !== JSON.stringify(secret)) report.error(`Secret ${id} is given two different values`);
  }
  if (treeApp) return;
  if (environmentOf(scope).allowLiteralSecrets) {
    addShared(scope, { name: SECRETS_UNIT, commitSecrets: true }, secret);
  } else if (!known) {
    report.error(
      "is a literal secret, which outside FleetApp would be written into the chart's file",
      'refer to a Secret with { name }, use FleetApp, or set allowLiteralSecrets',
    );
  }
}

/** A Secret with its secret text put back, whether that stands in a value as it is or under base64. */
export function revealSecret(secret: KubernetesObject): KubernetesObject {
  const data = mapStrings(secret.data, (encoded) => {
    const text = Buffer.from(encoded, 'base64').toString();
    return holdsConcealed(text) ? Buffer.from(revealText(text)).toString('base64') : revealText(encoded);
  });
  return {
    ...secret,
    ...(data && { data }),
    ...(secret.stringData && { stringData: mapStrings(secret.stringData, revealText) }),
  };
}

export function secretObject(
  namespace: string,
  name: string,
  type: string | undefined,
  text: StringMap,
): KubernetesObject {
  const data = Object.fromEntries(
    Object.entries(text).map(([key, value]) => [key, Buffer.from(value).toString('base64')]),
  );
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, type: type ?? 'Opaque', data };
}

function checkRenames(renames: StringMap, { keys, renamable }: SecretFormat<string>, report: Reporter): void {
  const documented = Object.keys(keys);
  for (const [key, renamed] of Object.entries(renames)) {
    if (!documented.includes(key)) {
      report
        .at(key)
        .error(`is not a key of this Secret, which has ${documented.join(', ')}`, didYouMean(key, documented));
    } else if (renamed !== key && !renamable) {
      report.at(key).error('cannot be renamed: the program reads this key alone', `store the value under "${key}"`);
    }
  }
}

function literalData(
  scope: Construct,
  format: SecretFormat<string>,
  source: string | StringMap,
  report: Reporter,
): StringMap | undefined {
  const names = Object.keys(format.parts);
  const parts = typeof source === 'string' ? { [names[0] ?? '']: source } : source;
  const missing = names.filter((part) => !parts[part]);
  if (missing.length > 0) {
    if (missing.length < names.length || typeof source === 'string') {
      report.warn(
        `has no ${missing.join(' or ')}, so no Secret is made from it`,
        'give every part, or make the Secret that the inventory lists',
      );
    }
    return undefined;
  }
  for (const part of names.filter((one) => !parts[one]?.includes(UNSET_SECRET))) {
    const problem = format.parts[part]?.problem?.(parts[part] ?? '');
    if (problem) report.warn(names.length > 1 ? `its ${part} ${problem}` : problem);
  }
  // Composing may hash a password, which is slow on purpose, and the clusters of a fleet often share one.
  const cache = oncePerApp(scope, ['flotilla/composed-secrets'], () => new WeakMap<object, Map<string, StringMap>>());
  const composed = cache.get(format) ?? new Map<string, StringMap>();
  const id = JSON.stringify(parts);
  cache.set(format, composed.set(id, composed.get(id) ?? compose(format, parts)));
  return composed.get(id);
}

function compose(format: SecretFormat<string>, parts: StringMap): StringMap {
  const documented = Object.entries(format.keys).map(([key, content]) => [
    key,
    typeof content === 'string' ? (parts[content] ?? '') : content.compose(parts),
  ]);
  return { ...Object.fromEntries(documented), ...format.moreKeys?.compose(parts) };
}
