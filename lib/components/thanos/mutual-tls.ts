import type { Construct } from 'constructs';
import { type JsonObject, type JsonValue, type Reporter, type SecretFormat, useSecret } from '../../addon';

export const TLS_KEY = 'identity.pem';
const FOLDER = '/etc/thanos/tls';

/** It holds the certificate, which is its own authority, and the key. */
export const TLS_FILE = `${FOLDER}/${TLS_KEY}`;
export const CLIENT_CA_FLAG = '--grpc-server-tls-client-ca';
export const SERVER_FLAGS: readonly string[] = ['--grpc-server-tls-cert', '--grpc-server-tls-key', CLIENT_CA_FLAG];
export const NO_CLIENT_CERTIFICATE = 'the sidecar asks for no client certificate';

/** One identity for the whole fleet, as there is one bucket: whoever holds either reads every member's metrics. */
const FORMAT: SecretFormat<'identity'> = {
  description: "The certificate and key by which Thanos' hub and sidecars know each other",
  parts: { identity: { generate: 'tls-identity' } },
  keys: { [TLS_KEY]: 'identity' },
  shared: 'thanos-mutual-tls',
};

export function useThanosTls(scope: Construct, namespace: string, report: Reporter): string {
  return useSecret(scope, { namespace, name: 'thanos-mutual-tls', format: FORMAT, source: undefined, report }).name;
}

/** The volume of that Secret, and its mount. */
export function tlsVolume(secretName: string): { volume: JsonObject; mount: JsonObject } {
  const name = 'thanos-mutual-tls';
  return { volume: { name, secret: { secretName } }, mount: { name, mountPath: FOLDER, readOnly: true } };
}

/** The user's arguments, and the flags that they lack, each set to the mounted file. Thanos refuses a flag that is given twice. */
export function withTlsFlags(args: readonly JsonValue[], flags: readonly string[]): JsonValue[] {
  const unset = flags.filter((flag) => !args.some((arg) => String(arg).startsWith(flag)));
  return [...args, ...unset.map((flag) => `${flag}=${TLS_FILE}`)];
}
