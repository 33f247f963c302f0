import { basename, join } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { toYaml } from '../base/yaml/writer';
import type { SecretRecord } from '../kernel/inventory';
import type { KubernetesObject, StringMap } from '../kernel/kubernetes';
import { type SecretFile, secretFileStem, secretId, valuesOf } from '../kernel/secrets/folder';
import { hashPassword } from '../kit/web/password-hashes';
import { isHash, usersOf } from '../kit/web/users';
import { writePrivate } from './private-files';
import { GENERATORS } from './random';
import { decrypt, KEY_ADVICE } from './sops';
import type { ClusterSecrets } from './workspace';

/** Keeps a cluster's generated password beside its hashes, so that it is sealed with them. No program reads it. */
export const UI_PASSWORD = { namespace: 'kube-system', name: 'ui-password' };

const USERNAME = 'admin';

/** A file that may say who a cluster's users are, and how to read their hashes from it. */
interface Source {
  readonly file: SecretFile;
  readonly sealed: boolean;
  hashes(secret: KubernetesObject): [string, string | undefined][];
}

/** Makes a cluster's missing Secrets of basic auth, all with the same users, and gives the files written. */
export async function generateUsers(cluster: ClusterSecrets, report: Reporter): Promise<string[]> {
  const records = cluster.required.filter(({ users, from }) => users && from === 'user');
  const missing = records.filter((one) => !cluster.plain.has(secretId(one)) && !cluster.sealed.has(secretId(one)));
  if (missing.length === 0) return [];
  const sources = sourcesOf(cluster, records);
  const written: string[] = [];
  let users: StringMap | undefined;
  if (sources.length === 0) {
    const password = GENERATORS.alphanumeric();
    written.push(write(cluster, UI_PASSWORD, { username: USERNAME, password }));
    users = { [USERNAME]: hashPassword(USERNAME, password) };
  } else {
    users = await knownUsers(sources, missing);
  }
  if (!users) {
    report.forward({
      severity: 'error',
      cluster: cluster.name,
      message: `Secret ${missing.map(secretId).join(', ')} must have the users of ${sources[0]?.file.path}, which cannot be opened or has no hash that can be copied`,
      fix: `${KEY_ADVICE}, or save the Secret yourself`,
    });
    return [];
  }
  const htpasswd = Object.entries(users).map(([name, hash]) => `${name}:${hash}\n`);
  for (const record of missing) {
    const { htpasswdKey, hashPerUser } = record.users ?? {};
    const text = { ...(hashPerUser && users), ...(htpasswdKey && { [htpasswdKey]: htpasswd.join('') }) };
    written.push(write(cluster, record, text));
  }
  return written;
}

/** Says where a new password is, without showing it. */
export function passwordNote(written: readonly string[]): string {
  const paths = written.filter((path) => basename(path) === `${secretFileStem(UI_PASSWORD)}.yaml`);
  if (paths.length === 0) return '';
  const where = paths.length === 1 ? paths[0] : `each cluster's ${secretFileStem(UI_PASSWORD)}.yaml`;
  return `\nThe user and password of the UIs are in ${where}.`;
}

/** Files in the clear come first, and hashes before the password: the user may have changed or added to them. */
function sourcesOf(cluster: ClusterSecrets, records: readonly SecretRecord[]): Source[] {
  return [cluster.plain, cluster.sealed].flatMap((files) => {
    const source = (id: string, hashes: Source['hashes']): Source[] => {
      const file = files.get(id);
      return file ? [{ file, sealed: files === cluster.sealed, hashes }] : [];
    };
    return [
      ...records.flatMap((record) => source(secretId(record), (secret) => usersOf(secret, record))),
      ...source(secretId(UI_PASSWORD), hashesOfPassword),
    ];
  });
}

function hashesOfPassword(secret: KubernetesObject): [string, string][] {
  const [username, password] = ['username', 'password'].map((key) => valuesOf(secret).get(key)?.toString());
  return username && password ? [[username, hashPassword(username, password)]] : [];
}

/** The users of the first source whose hashes every missing Secret can hold. */
async function knownUsers(
  sources: readonly Source[],
  missing: readonly SecretRecord[],
): Promise<StringMap | undefined> {
  const fits = ([name, hash]: [string, string | undefined]): boolean =>
    hash !== undefined &&
    missing.every(
      ({ users = {} }) =>
        (!users.hashPerUser || (isHash(hash) && /^[-.\w]+$/.test(name))) &&
        (!users.htpasswdKey || !hash.startsWith('sha256:')),
    );
  for (const { file, sealed, hashes } of sources) {
    const secret = sealed ? await decrypt(file) : file.secret;
    const users = secret ? hashes(secret) : [];
    if (users.length > 0 && users.every(fits)) return Object.fromEntries(users) as StringMap;
  }
  return undefined;
}

/** As `stringData`, so that people can read the password. */
function write(cluster: ClusterSecrets, { namespace, name }: typeof UI_PASSWORD, stringData: StringMap): string {
  const metadata = { name, namespace };
  const path = join(cluster.plainFolder, `${secretFileStem(metadata)}.yaml`);
  writePrivate(path, toYaml({ apiVersion: 'v1', kind: 'Secret', metadata, type: 'Opaque', stringData }), 'wx');
  return path;
}
