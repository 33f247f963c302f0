import type { FieldPath } from './diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, mapAt, setKey, stringAt } from './json';

/** Gives what stands in a credential's place. */
export type Mask = (credential: string, path: FieldPath) => string;

/** How the name of a credential ends, in lower case and without punctuation. */
const CREDENTIAL_NAME = new RegExp(
  `(${[
    'passwords?|passwd|passphrase|bindpw|token|psk|dsn|credentials|authorization|connectionstring|dockerconfigjson',
    'webhookurl|slackapiurl|accesskeyid|apikeys',
    '(api|cert|secret|access|private|account|licen[cs]e|routing|service|signing|encryption|shared|master|session|client|ssh)key',
    '(client|api|app|cookie|shared|signing|jwt|session|webhook|hmac|consumer)secret',
  ].join('|')})$`,
);
/** Endings that count only as whole words. In snake case `secret` is a program's own setting, and no Secret's name. */
const CREDENTIAL_WORD =
  /(^|[-_.])(pass|pwd?|PASS|PWD?)$|[a-z](Pass|Pwd?|PW)$|_(secret|SECRET)$|^user_key$|^(tls|ca)\.key$/;
/** Maps and lists of which every value is a credential. */
const CREDENTIAL_HOLDER =
  /^(secretContents|secretConfig|envRenderSecret|stringData|secureJsonData|secure_?settings|basic_?auth_?users|webConfiguration|objstoreConfig)$/i;
/** Short names, each with the parents under which it is a credential. */
const CREDENTIAL_PAIR =
  /^((m?tls|webhookTLS|ca|https|client|server|node|typha|secrets|kdsGlobalServer)\.key|slack_configs\.api_url|webhook_configs\.url|extraSecret\.data|multiCluster\.kubeconfig|license\.contents|alertmanagersConfig\.value|credentials\.extraEnvVars)$/;
/** Under these, `secret` and `secretKey` are the name of a Secret or of its key. */
const REFERENCE_PARENT = /^(existing.*|.*Ref|kubeconfig|opensearchAccount|objectStorageConfig|defaultTLSSecret)$/;
/** In a map of credentials, the fields that name a Secret in their place. */
const REFERENCE_PAIR = /^objstoreConfig\.(name|key)$/;

const REQUEST_HEADERS = /^(|.*_|http|custom|extra|additional|request|proxySet)headers$/i;
const RESPONSE_HEADERS = /response|allow|expose|remove/i;
const HARMLESS_HEADER =
  /^(accept.*|content-.*|cache-control|connection|host|origin|referer|upgrade|user-agent|x-(forwarded|real|request)-.*|x-scope-orgid|.*tenant(-id)?)$/i;

/** A switch, or a variable or template that is filled in on the cluster. */
const NO_VALUE = /^(|true|false|null|none|(\w+ )?(\$\{.*\}|\$\(.*\)|\$__\w+\{.*\}|\$[A-Z_][A-Z\d_]*|\{\{.*\}\}))$/s;

/** Whether a key, a variable or a header has a name that only a credential has. */
export function namesCredential(name: string): boolean {
  // Google's variable holds the path of a file.
  if (/^existing|^GOOGLE_APPLICATION_CREDENTIALS$/i.test(name)) return false;
  return CREDENTIAL_WORD.test(name) || CREDENTIAL_NAME.test(name.toLowerCase().replace(/[^a-z\d]/g, ''));
}

/** Free-form data with its credentials masked, also those inside text. `path` is where the data lies. */
export function maskCredentials<T extends JsonValue | undefined>(value: T, mask: Mask, path: FieldPath = []): T {
  const names = path.filter((step) => typeof step === 'string');
  return visit(value, [...path], names, mask) as T;
}

/** The paths of the values that are or hold a credential. */
export function credentialPaths(value: JsonValue | undefined): FieldPath[] {
  const paths = new Set<FieldPath>();
  maskCredentials(value, (credential, path) => {
    paths.add(path);
    return credential;
  });
  return [...paths];
}

/**
 * `names` is `path` without list indexes, and with the name of a `{ name, value }` pair for its `value`. Both are stacks,
 * and what holds no credential is not copied, since a values file may be very large.
 */
function visit(
  value: JsonValue | undefined,
  path: (string | number)[],
  names: string[],
  mask: Mask,
): JsonValue | undefined {
  const below = (item: JsonValue | undefined, step: string | number, name?: string): JsonValue | undefined => {
    path.push(step);
    if (name !== undefined) names.push(name);
    const masked = visit(item, path, names, mask);
    if (name !== undefined) names.pop();
    path.pop();
    return masked;
  };
  if (Array.isArray(value)) {
    const items = value.map((item, index) => below(item, index) ?? null);
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (isJsonObject(value)) {
    let copy: JsonObject | undefined;
    for (const key of Object.keys(value)) {
      const item = below(value[key], key, nameOf(value, key));
      if (item === value[key]) continue;
      copy ??= { ...value };
      setKey(copy, key, item);
    }
    return copy ?? value;
  }
  if (typeof value !== 'string' && typeof value !== 'number') return value;
  const text = String(value);
  if (NO_VALUE.test(text)) return value;
  const isTemplate = text.includes('\n') && text.includes('{{');
  if ((!isTemplate && isCredentialField(names, text, path)) || isPrivateKey(text)) return mask(text, [...path]);
  if (typeof value !== 'string' || !/[:=]/.test(text)) return value;
  const own = [...path];
  return maskInText(text, (found) => mask(found, own));
}

function nameOf(map: JsonObject, key: string): string {
  if (key === 'value' && typeof map.name === 'string') return map.name;
  // Grafana keeps the value of every header there, also of one that only names a tenant.
  if (key === 'secureJsonData' && Object.keys(mapAt(map, key)).every((one) => isHarmlessHeader(map, one)))
    return 'jsonData';
  return key === 'data' && map.kind === 'Secret' ? 'stringData' : key;
}

function isCredentialField(names: readonly string[], text: string, path: FieldPath): boolean {
  const [key = '', parent = '', above = ''] = names.toReversed();
  if (key === 'secret' || key === 'secretKey') return !REFERENCE_PARENT.test(parent);
  if (REFERENCE_PAIR.test(`${parent}.${key}`)) return false;
  if (key === 'value' ? namesCredential(parent) : namesCredential(key)) return true;
  if (names.some((name) => CREDENTIAL_HOLDER.test(name))) return true;
  if (CREDENTIAL_PAIR.test(`${parent}.${key}`) || CREDENTIAL_PAIR.test(`${above}.${parent}`)) return true;
  // A service may ask for its key in a header of any name.
  const isHeader = REQUEST_HEADERS.test(parent) && !RESPONSE_HEADERS.test(parent) && path.at(-1) !== 'name';
  return isHeader && !HARMLESS_HEADER.test(key) && !/^(\w+ )?\$[\w.]+$/.test(text);
}

function isHarmlessHeader(dataSource: JsonValue, field: string): boolean {
  return HARMLESS_HEADER.test(
    stringAt(dataSource, 'jsonData', field.replace('httpHeaderValue', 'httpHeaderName')) ?? '',
  );
}

/** In PEM, or the base64 of that. */
function isPrivateKey(text: string): boolean {
  const pem = text.startsWith('LS0tLS1CRUdJTi') ? Buffer.from(text, 'base64').toString() : text;
  return pem.includes('PRIVATE KEY-----');
}

const URL_PASSWORD = /(:\/\/[^\s/:@]*:)([^\s/@]+)(?=@)/g;
/** `name: `, `name=` or `"name": `, and the `value:` of a map or of a `{ name, value }` pair that may follow. */
const SETTING = /(?<![\w.-])([\w.-]+)["']?(?:(?::|,)?\s+value:[ \t]+|[ \t]*[:=][ \t]*)/g;
const SETTING_VALUE = /"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|[|>][-+]?\r?\n[ \t]+(\S.*)|(\S.*)/dy;

/** For a config file, a flag or a URL that is given as text. */
function maskInText(text: string, mask: (credential: string) => string): string {
  let [result, done] = ['', 0];
  for (const { 0: setting, 1: name = '', index } of text.matchAll(SETTING)) {
    if (index < done || !namesCredential(name)) continue;
    SETTING_VALUE.lastIndex = index + setting.length;
    const [start, end] = SETTING_VALUE.exec(text)?.indices?.findLast(Boolean) ?? [0, 0];
    const found = text.slice(start, end);
    if (NO_VALUE.test(found.trim()) || /^[[{#]/.test(text.charAt(index + setting.length))) continue;
    result += text.slice(done, start) + mask(found);
    done = end;
  }
  return (result + text.slice(done)).replace(URL_PASSWORD, (whole, before: string, password: string) =>
    NO_VALUE.test(password) ? whole : before + mask(password),
  );
}
