import { Construct } from 'constructs';
import {
  addSizing,
  type ChartFacts,
  deepMerge,
  environmentOf,
  type JsonObject,
  Release,
  type RepositoryChart,
  resolvePlacement,
  TLS_IDENTITY_NAME,
  Unit,
} from '../../addon';
import {
  BITNAMI_CHARTS,
  BITNAMI_FIX,
  bitnamiImages,
  bitnamiPullSecret,
  bitnamiStorage,
  THANOS_IMAGE,
} from '../bitnami';
import { isPinned } from '../kurator/fleet-part';
import { REMOTE_SIDECARS, type ThanosOptions } from '../thanos/hub';
import { TLS_KEY } from '../thanos/mutual-tls';
import { THANOS_SIZING } from './sizing';

export const BITNAMI_THANOS: RepositoryChart = { repository: BITNAMI_CHARTS, name: 'thanos', version: '12.5.1' };
const IMAGES = [{ key: 'image', withdrawn: 'docker.io/bitnami/thanos:0.31.0-scratch-r2', replacement: THANOS_IMAGE }];

const FACTS: ChartFacts = {
  renders: {
    Deployment: ['thanos-query'],
    Service: ['thanos-query', 'thanos-query-grpc', 'thanos-storegateway'],
    ServiceAccount: ['thanos-query', 'thanos-storegateway'],
    StatefulSet: ['thanos-storegateway'],
  },
  pullSecretValues: bitnamiPullSecret,
  advisory: {
    message:
      "Bitnami has withdrawn the image of chart thanos 12.5.1, so Thanos' own build of 0.31 is used in its place",
    fix: BITNAMI_FIX,
  },
};

/** The hub's Thanos as Kurator installs it. */
export class BitnamiThanos extends Construct {
  constructor(
    scope: Construct,
    { namespace, releaseName, objectStoreSecret, identity, tlsSecret, stores, discovers, overrides }: ThanosOptions,
  ) {
    super(scope, 'thanos');
    addSizing(this, THANOS_SIZING);
    const { common } = environmentOf(this);
    const placement = resolvePlacement(common);
    const { images, repairs } = bitnamiImages(IMAGES, isPinned(this, BITNAMI_THANOS, overrides));
    new Release(new Unit(this, 'thanos', { claimsStorage: true }), 'thanos', {
      ...FACTS,
      ...(releaseName && { releaseName, renders: undefined }),
      images,
      namespace,
      chart: BITNAMI_THANOS,
      values: deepMerge(repairs, tlsSecret === undefined ? undefined : hubTlsValues(tlsSecret), {
        ...bitnamiStorage(common),
        existingObjstoreSecret: objectStoreSecret,
        query: {
          ...placement,
          stores: stores.length > 0 ? stores : undefined,
          dnsDiscovery: discovers ? { sidecarsService: REMOTE_SIDECARS, sidecarsNamespace: namespace } : undefined,
        },
        storegateway: {
          ...placement,
          enabled: true,
          podLabels: identity?.podLabels,
          serviceAccount: identity?.annotations && { annotations: identity.annotations },
        },
        queryFrontend: { ...placement, enabled: false },
      }),
      overrides,
    });
  }
}

/** Query speaks TLS to all its stores or to none, so the store gateway has it too. */
function hubTlsValues(name: string): JsonObject {
  const tls = {
    enabled: true,
    existingSecret: { name, keyMapping: { 'tls-cert': TLS_KEY, 'tls-key': TLS_KEY, 'ca-cert': TLS_KEY } },
  };
  return {
    query: { grpc: { client: { tls, serverName: TLS_IDENTITY_NAME } } },
    storegateway: { grpc: { server: { tls } } },
  };
}
