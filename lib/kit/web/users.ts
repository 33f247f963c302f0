import type { SecretRecord } from '../../kernel/inventory';
import type { KubernetesObject } from '../../kernel/kubernetes';
import { valuesOf } from '../../kernel/secrets/folder';
import { CRYPT_HASH, LOGIN_DIGEST } from './password-hashes';

const HASH = new RegExp(`^(${CRYPT_HASH}|${LOGIN_DIGEST})\\n?$`);
/** nginx takes crypt(3), Apache's MD5 and the `{SCHEME}` forms, and a comment after a second colon. */
const HTPASSWD_LINE = /^([^:]+):((?:\$\w+\$|\{(?:SHA|SSHA|PLAIN)\})[^:]+)(?::.*)?$/;

/** Whether the login proxy takes this as a user's password hash. */
export function isHash(text: string): boolean {
  return HASH.test(text);
}

/** The users of a Secret in the clear, each with a hash. A malformed entry has none. */
export function usersOf(secret: KubernetesObject, { users = {} }: SecretRecord): [string, string | undefined][] {
  return [...valuesOf(secret)].flatMap(([key, bytes]): [string, string | undefined][] => {
    const text = bytes.toString();
    if (key !== users.htpasswdKey) return users.hashPerUser ? [[key, isHash(text) ? text.trim() : undefined]] : [];
    const lines = text.split(/\r?\n/).filter((line) => line !== '' && !line.startsWith('#'));
    return lines.map((line) => HTPASSWD_LINE.exec(line)).map((match) => [match?.[1] ?? key, match?.[2]]);
  });
}

/** What keeps a Secret of basic auth from letting its users in. It quotes no value. */
export function usersProblem(secret: KubernetesObject, record: SecretRecord): string | undefined {
  if (!record.users) return undefined;
  const users = usersOf(secret, record);
  if (users.length === 0) return 'has no user';
  const [key] = users.find(([, hash]) => hash === undefined) ?? [];
  if (key === undefined) return undefined;
  return key === record.users.htpasswdKey
    ? `has a line under ${key} that is not name:hash, as htpasswd -nB prints it`
    : `must hold under ${key} one line with that user's password hash, as openssl passwd -6 prints it`;
}
