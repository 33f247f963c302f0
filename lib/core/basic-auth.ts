import { createHash } from 'node:crypto';
import type { SecretFormat } from './secrets';

const BCRYPT_LIMIT = 72;
const hashed = new Map<string, string>();

/** An htpasswd line. The salt follows from the credential so that the same input gives the same bytes. */
export function htpasswd(username: string, password: string): string {
  const credential = `${username}:${password}`;
  let line = hashed.get(credential);
  if (line === undefined) {
    const bcrypt = require('bcryptjs') as typeof import('bcryptjs');
    // From the name alone: a salt made of the password would let a guess be tested without paying for bcrypt.
    const salt = createHash('sha256').update(`flotilla htpasswd ${username}`).digest();
    line = `${username}:${bcrypt.hashSync(password, `$2y$10$${bcrypt.encodeBase64(salt, 16)}`)}`;
    hashed.set(credential, line);
  }
  return line;
}

export const HTPASSWD_SECRET: SecretFormat<'username' | 'password'> = {
  description: 'An htpasswd file with the users who may open the UIs',
  parts: {
    username: {
      problem: (name) => (/[:\n]/.test(name) ? 'has a colon or line break, which htpasswd cannot hold' : undefined),
    },
    password: {
      problem: (password) =>
        Buffer.byteLength(password) > BCRYPT_LIMIT
          ? `is longer than the ${BCRYPT_LIMIT} bytes that bcrypt reads`
          : undefined,
    },
  },
  keys: {
    auth: {
      compose: ({ username, password }) => htpasswd(username, password),
      template: '{{ htpasswd .username .password }}',
    },
  },
};
