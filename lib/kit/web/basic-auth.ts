import { createHash } from 'node:crypto';
import type { StringMap } from '../../kernel/kubernetes';
import type { SecretFormat, SecretPart } from '../../kernel/secrets/secrets';
import type { IngressController } from '../services';

const BCRYPT_LIMIT = 72;
/** htpasswd's own default. Both controllers check the hash on every request, and serve nothing else meanwhile. */
const BCRYPT_COST = '05';

/** A hash is slow on purpose, and a fleet mostly shares one credential. */
const hashes = new Map<string, string>();

function hash(username: string, password: string): string {
  const credential = JSON.stringify([username, password]);
  if (!hashes.has(credential)) hashes.set(credential, bcryptOf(username, password));
  return hashes.get(credential) ?? '';
}

/** The salt follows from the name so that the same input gives the same bytes. */
function bcryptOf(username: string, password: string): string {
  const bcrypt = require('bcryptjs') as typeof import('bcryptjs');
  // From the name alone: a salt made of the password would let a guess be tested without paying for bcrypt.
  const salt = createHash('sha256').update(`flotilla htpasswd ${username}`).digest();
  return bcrypt.hashSync(password, `$2y$${BCRYPT_COST}$${bcrypt.encodeBase64(salt, 16)}`);
}

const PASSWORD: SecretPart = {
  problem: (password) =>
    Buffer.byteLength(password) > BCRYPT_LIMIT
      ? `is longer than the ${BCRYPT_LIMIT} bytes that bcrypt reads`
      : undefined,
};

/** How a controller is told to ask for a password. */
export interface BasicAuthScheme {
  readonly secretName: string;
  readonly format: SecretFormat<'username' | 'password'>;
  annotations(secretName: string): StringMap;
}

const REALM = 'Authentication Required';

/** Both controllers refuse every request while the Secret is missing. */
export const BASIC_AUTH_SCHEMES: { readonly [controller in IngressController]?: BasicAuthScheme } = {
  nginx: {
    secretName: 'basic-auth',
    format: {
      description: 'An htpasswd file with the users who may open the UIs',
      parts: {
        username: {
          problem: (name) => (/[:\n]/.test(name) ? 'has a colon or line break, which htpasswd cannot hold' : undefined),
        },
        password: PASSWORD,
      },
      keys: {
        auth: {
          compose: ({ username, password }) => `${username}:${hash(username, password)}`,
          // Not the operator's own htpasswd function, whose arguments differ between its releases.
          template: '{{ .username }}:{{ bcrypt .password }}',
        },
      },
    },
    annotations: (secretName) => ({
      'nginx.ingress.kubernetes.io/auth-type': 'basic',
      'nginx.ingress.kubernetes.io/auth-secret': secretName,
      'nginx.ingress.kubernetes.io/auth-realm': REALM,
    }),
  },
  haproxy: {
    secretName: 'basic-auth-users',
    format: {
      description:
        "The users who may open the UIs: a key with each one's name, holding a crypt(3) hash of the password",
      parts: {
        username: {
          problem: (name) =>
            /^[-.\w]+$/.test(name)
              ? undefined
              : 'can have only letters, digits and - . _ with HAProxy, as it names a key',
        },
        password: PASSWORD,
      },
      keys: {},
      moreKeys: {
        compose: ({ username, password }) => ({ [username]: hash(username, password) }),
        template: '{{ .username | quote }}: {{ bcrypt .password | quote }}',
      },
    },
    annotations: (secretName) => ({
      'haproxy.org/auth-type': 'basic-auth',
      'haproxy.org/auth-secret': secretName,
      'haproxy.org/auth-realm': REALM,
    }),
  },
};
