import { Fleet, type FleetPlugins, type FleetProps } from '../../lib';
import { synthApp } from '../../lib/testing';

export const METRIC = { thanos: { objectStoreConfig: { secretName: 'thanos-objstore' } } };

export function backup(location: object = {}, more: object = {}): NonNullable<FleetPlugins['backup']> {
  const standard = { bucket: 'backups', provider: 'aws', endpoint: 'http://s3.example.com:9000' } as const;
  return { storage: { secretName: 'backup-keys', location: { ...standard, ...location } }, ...more };
}

export const GCP = { provider: 'gcp', endpoint: undefined };
export const AZURE = {
  provider: 'azure',
  endpoint: undefined,
  config: { storageAccount: 'acct', resourceGroup: 'rg' },
};

export const CEPH = { storage: { storage: { devices: [{ name: 'sdb' }] } } };

export const SUBMARINER = {
  clusterCidrs: { a: '10.1.0.0/16', b: '10.2.0.0/16' },
  serviceCidrs: { a: '10.101.0.0/16', b: '10.102.0.0/16' },
};

export const ALL_PLUGINS: FleetPlugins = {
  metric: { ...METRIC, sidecarAddresses: { a: 'a.example.com', b: '192.0.2.7:443' } },
  grafana: {},
  policy: { kyverno: { podSecurity: {} } },
  backup: backup(),
  distributedStorage: CEPH,
  flagger: { trafficRoutingProvider: 'nginx', publicTestloader: true },
  submariner: SUBMARINER,
};

export const KURATOR = { kuratorVersions: true };

/** The same with the charts that Kurator installs. */
export const KURATOR_PLUGINS: FleetPlugins = {
  ...ALL_PLUGINS,
  ...Object.fromEntries(
    ['metric', 'grafana', 'policy', 'backup', 'distributedStorage'].map((key) => [
      key,
      { ...ALL_PLUGINS[key], ...KURATOR },
    ]),
  ),
};

/** The trees of a fleet with the members a and b, by cluster name. */
export function fleetWith(plugins: FleetPlugins, more: Partial<FleetProps> = {}) {
  const clusters = synthApp(
    (app) => new Fleet(app, 'fleet', { clusters: [{ name: 'a' }, { name: 'b' }], plugins, ...more }),
  );
  return Object.fromEntries(clusters.map((cluster) => [cluster.name, cluster]));
}
