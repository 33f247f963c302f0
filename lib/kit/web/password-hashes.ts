import { createHash } from 'node:crypto';

/** htpasswd's own default. The hash is checked on every request, and nothing else is served meanwhile. */
const BCRYPT_COST = '05';

const BCRYPT = '[$]2[aby][$](0[4-9]|1[0-9])[$][./A-Za-z0-9]{53}';
const MD5_OR_SHA = '[$][156][$](rounds=[0-9]+[$])?[./A-Za-z0-9]{1,16}[$][./A-Za-z0-9]{22,86}';

/** The crypt(3) hashes that musl checks, but for DES, which looks like a password. grep -E reads it as JavaScript does. */
export const CRYPT_HASH = `${BCRYPT}|${MD5_OR_SHA}`;

/** The SHA-256 of `user:password`. External Secrets can compute no salted hash twice alike. */
export const LOGIN_DIGEST = 'sha256:[0-9a-f]{64}';

/** The salt follows from the name so that the same input gives the same bytes. */
export function hashPassword(username: string, password: string): string {
  const bcrypt = require('bcryptjs') as typeof import('bcryptjs');
  // From the name alone: a salt made of the password would let a guess be tested without paying for bcrypt.
  const salt = createHash('sha256').update(`flotilla htpasswd ${username}`).digest();
  return bcrypt.hashSync(password, `$2y$${BCRYPT_COST}$${bcrypt.encodeBase64(salt, 16)}`);
}
