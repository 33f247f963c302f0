import type { ClusterChartProps } from '../../lib';
import { synthCluster } from '../../lib/testing';

/** With a space, a colon, a hash and a slash: each breaks some way of passing it on. */
export const AWKWARD_PASSWORD = 'a/b@c: #1xyz';

export const INFRA = {
  nodeSelector: { pool: 'infra' },
  tolerations: [{ key: 'pool', value: 'infra', effect: 'NoSchedule' }],
} as const;

export const INGRESS = {
  baseDomain: 'ops.example.com',
  ingressClass: 'nginx',
  controllers: { nginx: 'nginx' },
  tls: true,
} as const;

export const BOTH_CONTROLLERS = {
  ...INGRESS,
  controllerNamespaces: { nginx: 'ingress-nginx', haproxy: 'ingress-haproxy' },
};

export const SSO = {
  type: 'sso',
  host: 'pomerium.example.com',
  namespace: 'pomerium',
  service: 'pomerium',
  port: 80,
} as const;

export const onS3 = (bucketName: string, more = {}) =>
  ({
    backend: 'externalEndpoint',
    externalEndpoint: { endpoint: 's3.example.com:9000', bucketName, ...more },
  }) as const;

const DISCARD = 'nullout: {}';
export const DISCARD_ALL = {
  audit: DISCARD,
  events: DISCARD,
  infra: DISCARD,
  ingressNginx: DISCARD,
  kubernetes: DISCARD,
  systemdCommon: DISCARD,
  systemdEtcd: DISCARD,
  errors: DISCARD,
};

/** A cluster with these modules. Its objects are loosely typed, so that tests can reach into them. */
export function withModules(modules: any, more: ClusterChartProps = {}) {
  const cluster = synthCluster({ modules, ...more });
  return Object.assign(cluster, {
    object: (kind: string, name: string): any => cluster.find(kind, name),
    valuesOf: (release: string): any => cluster.values(release),
    unitNames: cluster.inventory.units.map(({ name }) => name),
    secretNames: cluster.inventory.secrets.map(({ namespace, name }) => `${namespace}/${name}`),
    warned: cluster.warnings.map(({ field, message }) => `${field}: ${message}`),
    treeText: [...cluster.files.values()].join('\n'),
    /** The text of a literal Secret's key. */
    literal(name: string, key: string): string {
      const secret: any = cluster.model.literalSecrets.find(({ metadata }) => metadata.name === name);
      return Buffer.from(secret.data[key], 'base64').toString();
    },
  });
}
