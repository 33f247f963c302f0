import { byKey } from '../../lib/base/sorting';
import { BITNAMI_CHARTS } from '../../lib/components/bitnami';
import { synthCluster } from '../../lib/testing';
import { CEPH, KURATOR, METRIC } from '../support/plugins';

const certManager = { clusterIssuer: { name: 'acme', email: 'ops@example.com', type: 'http01' } };
const ingress = { baseDomain: 'ops.example.com', certManager };
const backup = {
  storage: { secretName: 'keys', location: { bucket: 'backups', provider: 'aws', region: 'eu-west-1' } },
};

/** Between them, every chart and every UI. The UIs have no login, so that each Ingress leads to its chart's Service. */
export const CLUSTERS: Record<string, any> = {
  grafana: {
    modules: {
      networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: '24' } },
      loadBalancer: { type: 'metallb', metallb: { pools: { lan: { addresses: ['192.0.2.0/28'] } } } },
      ingress: { ...ingress, haproxy: { type: 'dual' } },
      auth: { provider: { type: 'none' } },
      monitoring: { type: 'mimir' },
      logging: { type: 'loki' },
      tracing: { type: 'tempo' },
      policy: { type: 'kyverno', kyverno: { installDefaultPolicies: true, validationFailureAction: 'Enforce' } },
      dr: { type: 'on-premises', velero: { snapshotController: { install: true } } },
    },
  },
  opensearch: {
    modules: {
      networking: { type: 'calico' },
      ingress: { ...ingress, nginx: { type: 'dual' } },
      auth: { provider: { type: 'none' } },
      monitoring: { type: 'prometheus' },
      logging: { type: 'opensearch', opensearch: { type: 'triple' } },
      policy: { type: 'gatekeeper', gatekeeper: { installDefaultPolicies: true, enforcementAction: 'deny' } },
    },
  },
  sso: {
    common: { apiServerAddress: 'api.example.com' },
    modules: {
      externalSecrets: {},
      loadBalancer: { type: 'aws' },
      dns: { zones: { public: { type: 'route53', targets: ['192.0.2.1'], credentials: { workloadIdentity: {} } } } },
      ingress: { ...ingress, haproxy: { type: 'single' } },
      auth: {
        provider: { type: 'sso' },
        baseDomain: 'example.com',
        dex: { connectors: [{ type: 'mockCallback', id: 'mock', name: 'Mock' }] },
        oidcKubernetesAuth: { enabled: true, clientID: 'kubectl' },
      },
    },
    plugins: {
      flagger: { trafficRoutingProvider: 'kuma' },
      rancherFleet: { type: 'agent', agent: { apiServerURL: 'https://fleet.example.com', tokenName: 'edge' } },
    },
  },
  eks: {
    kubernetesVersion: '1.35',
    modules: {
      ingress: { ...ingress, haproxy: { type: 'single' } },
      auth: { provider: { type: 'none' } },
      aws: { region: 'eu-west-1' },
      utilities: { headlamp: { type: 'token-auth' } },
    },
    apis: ['monitoring.coreos.com'],
    services: { metrics: {} },
  },
  gateway: {
    modules: {
      ingress: {
        ...ingress,
        gateway: { type: 'single', tls: { provider: 'none' } },
        certManager: { enabled: false },
      },
      auth: { provider: { type: 'none' } },
    },
  },
  plugins: {
    plugins: {
      metric: {
        ...KURATOR,
        thanos: { objectStoreConfig: { secretName: 'thanos' } },
        prometheus: { nodeExporter: { enabled: true }, kubeStateMetrics: { enabled: true } },
      },
      grafana: KURATOR,
      policy: { ...KURATOR, kyverno: { podSecurity: {} } },
      backup: { ...KURATOR, ...backup },
      distributedStorage: { ...KURATOR, ...CEPH },
      flagger: { trafficRoutingProvider: 'nginx', publicTestloader: true },
      submariner: {
        clusterName: 'a',
        clusterCidrs: { a: '10.1.0.0/16', b: '10.2.0.0/16' },
        serviceCidrs: { a: '10.101.0.0/16', b: '10.102.0.0/16' },
      },
      rancherFleet: { type: 'charts' },
    },
  },
  // The other plugins have the modules' charts, whose records must be of one release.
  hub: { plugins: { metric: { ...METRIC, role: 'hub' }, grafana: {}, distributedStorage: CEPH } },
};

export const CLUSTER_NAMES = Object.keys(CLUSTERS);

export function referenceCluster(name: string) {
  return synthCluster(CLUSTERS[name]);
}

/** Every chart that a component installs, once. */
export function pinnedCharts(): { repository: string; name: string; version: string }[] {
  const releases = CLUSTER_NAMES.flatMap((name) => referenceCluster(name).inventory.releases);
  const charts = releases.map(({ repository, chart, version }) => [
    `${chart}-${version}`,
    { repository, name: chart, version },
  ]);
  return [...new Map<string, any>(charts.sort(byKey as any) as any).values()];
}

/** Without those of Bitnami that have a maintained namesake. */
export function chartsWithOneRepository() {
  const all = pinnedCharts();
  return all.filter(
    ({ name, repository }) => repository !== BITNAMI_CHARTS || all.filter((other) => other.name === name).length === 1,
  );
}
