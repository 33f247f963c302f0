import type { Construct } from 'constructs';
import { type JsonObject, listAt, type Reporter, type SecretFormat, TLS_IDENTITY_NAME, useSecret } from '../../addon';

const KEY = 'identity.pem';
const FOLDER = '/etc/thanos/tls';
const CLIENT_CA_FLAG = '--grpc-server-tls-client-ca';

/** One identity for the whole fleet, as there is one bucket: whoever holds either reads every member's metrics. */
const FORMAT: SecretFormat<'identity'> = {
  description: "The certificate and key by which Thanos' hub and sidecars know each other",
  parts: { identity: { generate: 'tls-identity' } },
  keys: { [KEY]: 'identity' },
  shared: 'thanos-mutual-tls',
};

export function useThanosTls(scope: Construct, namespace: string, report: Reporter): string {
  return useSecret(scope, { namespace, name: 'thanos-mutual-tls', format: FORMAT, source: undefined, report }).name;
}

/** For Bitnami's kube-prometheus, over the user's values. Helm replaces a list whole, so theirs are added to. */
export function sidecarTlsValues(secretName: string, theirs: JsonObject | undefined): JsonObject {
  const name = 'thanos-mutual-tls';
  const flags = ['--grpc-server-tls-cert', '--grpc-server-tls-key', CLIENT_CA_FLAG];
  const args = listAt(theirs, 'prometheus', 'thanos', 'extraArgs');
  // Thanos refuses a flag that is given twice.
  const unset = flags.filter((flag) => !args.some((arg) => String(arg).startsWith(flag)));
  return {
    prometheus: {
      volumes: [...listAt(theirs, 'prometheus', 'volumes'), { name, secret: { secretName } }],
      thanos: {
        extraArgs: [...args, ...unset.map((flag) => `${flag}=${FOLDER}/${KEY}`)],
        extraVolumeMounts: [
          ...listAt(theirs, 'prometheus', 'thanos', 'extraVolumeMounts'),
          { name, mountPath: FOLDER, readOnly: true },
        ],
      },
    },
  };
}

/** Says so if the final values of that chart let any caller read the sidecar. */
export function sidecarTlsProblem(values: JsonObject): string | undefined {
  const asks = listAt(values, 'prometheus', 'thanos', 'extraArgs').some(
    (arg) => String(arg).startsWith(CLIENT_CA_FLAG) && arg !== `${CLIENT_CA_FLAG}=`,
  );
  return asks ? undefined : 'the sidecar asks for no client certificate';
}

/** For Bitnami's thanos. Query speaks TLS to all its stores or to none, so the store gateway has it too. */
export function hubTlsValues(name: string): JsonObject {
  const tls = {
    enabled: true,
    existingSecret: { name, keyMapping: { 'tls-cert': KEY, 'tls-key': KEY, 'ca-cert': KEY } },
  };
  return {
    query: { grpc: { client: { tls, serverName: TLS_IDENTITY_NAME } } },
    storegateway: { grpc: { server: { tls } } },
  };
}
