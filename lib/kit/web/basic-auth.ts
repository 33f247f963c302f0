import type { StringMap } from '../../kernel/kubernetes';
import type { SecretFormat, SecretPart } from '../../kernel/secrets/secrets';
import { hashPassword } from './password-hashes';

const BCRYPT_LIMIT = 72;

const PASSWORD: SecretPart = {
  problem: (password) =>
    Buffer.byteLength(password) > BCRYPT_LIMIT
      ? `is longer than the ${BCRYPT_LIMIT} bytes that bcrypt reads`
      : undefined,
};

/** The Secret with the users who may open the UIs of a namespace. */
export interface UsersSecret {
  readonly name: string;
  readonly format: SecretFormat<'username' | 'password'>;
}

/** As ingress-nginx reads it. */
export const HTPASSWD_SECRET: UsersSecret = {
  name: 'basic-auth',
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
        compose: ({ username, password }) => `${username}:${hashPassword(username, password)}`,
        // Not the operator's own htpasswd function, whose arguments differ between its releases.
        template: '{{ .username }}:{{ bcrypt .password }}',
      },
    },
    users: { htpasswdKey: 'auth' },
  },
};

/** As the login proxy reads it, and as HAProxy's controller does. */
export const HASH_PER_USER_SECRET: UsersSecret = {
  name: 'basic-auth-users',
  format: {
    description: "The users who may open the UIs: a key with each one's name, holding a crypt(3) hash of the password",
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
      compose: ({ username, password }) => ({ [username]: hashPassword(username, password) }),
      template: '{{ .username | quote }}: "sha256:{{ printf "%s:%s" .username .password | sha256sum }}"',
    },
    users: { hashPerUser: true },
  },
};

export const REALM = 'Authentication Required';

export const NGINX_PREFIX = 'nginx.ingress.kubernetes.io';

/** ingress-nginx refuses every request while the Secret is missing. */
export function nginxAuthAnnotations(secretName: string): StringMap {
  return {
    [`${NGINX_PREFIX}/auth-type`]: 'basic',
    [`${NGINX_PREFIX}/auth-secret`]: secretName,
    [`${NGINX_PREFIX}/auth-realm`]: REALM,
  };
}
