import { Construct } from 'constructs';
import {
  addSizing,
  type ChartFacts,
  deepMerge,
  environmentOf,
  type PodIdentity,
  Release,
  type ReleaseOverrides,
  type RepositoryChart,
  resolvePlacement,
  stringAt,
  Unit,
} from '../../addon';
import { BITNAMI_CHARTS, bitnamiImages, bitnamiPullSecret, bitnamiStorage } from '../bitnami';
import { isPinned } from '../kurator/fleet-part';
import { THANOS_IMAGE } from './image';
import { hubTlsValues } from './mutual-tls';
import { THANOS_SIZING } from './sizing';

const CHART: RepositoryChart = { repository: BITNAMI_CHARTS, name: 'thanos', version: '12.5.1' };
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
    fix: 'for a current Thanos, set image.tag in extraArgs',
  },
};

export interface ThanosOptions {
  readonly namespace: string;
  readonly releaseName?: string;
  readonly objectStoreSecret: string;
  readonly identity?: PodIdentity;
  /** Absent for plain gRPC. */
  readonly tlsSecret?: string;
  /** The sidecars' addresses, as `host:port`. */
  readonly stores: readonly string[];
  /** Some address is not known, so a Service that the user makes by hand is looked for too. */
  readonly discovers: boolean;
  readonly overrides?: ReleaseOverrides;
}

/** Where Thanos answers queries. The chart names its Service after the release. */
export function thanosQueryUrl({
  namespace,
  releaseName = 'thanos',
  overrides,
}: Pick<ThanosOptions, 'namespace' | 'releaseName' | 'overrides'>): string {
  const name = stringAt(overrides?.values, 'fullnameOverride') || releaseName;
  return `http://${name}-query.${namespace}.svc:9090`;
}

/** Thanos' query and store gateway, which read the members' sidecars and their bucket. */
export class Thanos extends Construct {
  constructor(
    scope: Construct,
    { namespace, releaseName, objectStoreSecret, identity, tlsSecret, stores, discovers, overrides }: ThanosOptions,
  ) {
    super(scope, 'thanos');
    addSizing(this, THANOS_SIZING);
    const { common } = environmentOf(this);
    const placement = resolvePlacement(common);
    const { images, repairs } = bitnamiImages(IMAGES, isPinned(this, CHART, overrides));
    new Release(new Unit(this, 'thanos', { claimsStorage: true }), 'thanos', {
      ...FACTS,
      ...(releaseName && { releaseName, renders: undefined }),
      images,
      namespace,
      chart: CHART,
      values: deepMerge(repairs, tlsSecret === undefined ? undefined : hubTlsValues(tlsSecret), {
        ...bitnamiStorage(common),
        existingObjstoreSecret: objectStoreSecret,
        query: {
          ...placement,
          stores: stores.length > 0 ? stores : undefined,
          dnsDiscovery: discovers
            ? { sidecarsService: 'thanos-sidecar-remote', sidecarsNamespace: namespace }
            : undefined,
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
