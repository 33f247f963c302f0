import {
  type CommonProps,
  type JsonObject,
  type JsonValue,
  listAt,
  resolvePlacement,
  TLS_IDENTITY_NAME,
} from '../../addon';
import { QUERY_PORT, REMOTE_SIDECARS, type ThanosOptions } from './hub';
import { SERVER_FLAGS, tlsVolume, withTlsFlags } from './mutual-tls';
import { OBJSTORE_KEY } from './object-store';

const CLIENT_FLAGS = ['--grpc-client-tls-cert', '--grpc-client-tls-key', '--grpc-client-tls-ca'];

export function thanosValues(options: ThanosOptions, common: CommonProps): JsonObject {
  const { namespace, objectStoreSecret, identity, stores, discovers } = options;
  const placement = resolvePlacement(common);
  const endpoints = [...stores, ...(discovers ? [`dnssrv+_grpc._tcp.${REMOTE_SIDECARS}.${namespace}.svc`] : [])];
  const readsBucket = {
    ...placement,
    podLabels: identity?.podLabels,
    serviceAccount: identity?.annotations && { annotations: identity.annotations },
    // The chart's default is a class named `standard`.
    persistence: { enabled: true, storageClass: common.storageClass ?? '' },
  };
  return {
    objstoreConfig: { create: false, name: objectStoreSecret, key: OBJSTORE_KEY },
    additionalEndpoints: endpoints.length > 0 ? endpoints : undefined,
    // The operator tells a member's replicas apart by this label.
    query: { ...placement, replicaLabels: ['prometheus_replica'], service: { httpPort: QUERY_PORT } },
    storeGateway: readsBucket,
    compact: readsBucket,
  };
}

/**
 * Laid over the user's values, whose lists are added to. Query speaks TLS to all its stores or to none, so the store
 * gateway has it too.
 */
export function hubTlsValues(secretName: string, theirs: JsonObject | undefined): JsonObject {
  const { volume, mount } = tlsVolume(secretName);
  const secured = (part: string, flags: readonly string[], ...more: JsonValue[]): JsonObject => ({
    extraArgs: [...withTlsFlags(listAt(theirs, part, 'extraArgs'), flags), ...more],
    extraVolumes: [...listAt(theirs, part, 'extraVolumes'), volume],
    extraVolumeMounts: [...listAt(theirs, part, 'extraVolumeMounts'), mount],
  });
  return {
    query: secured('query', CLIENT_FLAGS, '--grpc-client-tls-secure', `--grpc-client-server-name=${TLS_IDENTITY_NAME}`),
    storeGateway: secured('storeGateway', SERVER_FLAGS),
  };
}
