import { synthCluster } from '../../lib/testing';
import { CLOSED_CLUSTERS } from './closed-clusters';
import { METALLB, ON_EKS, ZONES } from './platform';
import { CEPH, METRIC } from './plugins';

const [grafana, opensearch] = Object.values(CLOSED_CLUSTERS).map(({ modules }) => modules);
const calico = { type: 'calico', tigeraOperator: { values: { installation: { typhaMetricsPort: 9093 } } } };

const machines = {
  aws: { region: 'eu-west-1' },
  monitoring: { type: 'prometheus', loadBalancers: { hosts: ['10.0.0.1'] } },
  dr: { type: 'on-premises', velero: {}, etcdBackup: { type: 'pvc' } },
};

/** Between them, every alert and dashboard of ours. */
export const watchedClusters = () =>
  [
    {
      ...grafana,
      loadBalancer: METALLB,
      externalSecrets: {},
      ingress: { ...grafana.ingress, gateway: { type: 'single' } },
    },
    {
      ...opensearch,
      loadBalancer: ON_EKS.loadBalancer,
      dns: { zones: { public: ZONES.cloudflare } },
      monitoring: { type: 'prometheus' },
      networking: calico,
    },
  ]
    .map((modules) => synthCluster({ modules }))
    .concat(
      synthCluster({
        modules: machines as any,
        plugins: { metric: { ...METRIC, role: 'hub' }, distributedStorage: CEPH },
      }),
    );

export const rulesIn = (objects: readonly any[]): any[] =>
  objects
    .filter(({ kind }) => kind === 'PrometheusRule')
    .flatMap(({ spec }) => spec.groups.flatMap(({ rules }) => rules ?? []));

/** Every `expr` in the dashboards that Grafana would load. */
export function panelQueriesIn(objects: readonly any[]): string[] {
  const queries: string[] = [];
  for (const { kind, metadata, data } of objects) {
    if (kind !== 'ConfigMap' || !metadata.labels?.['grafana-sighup-dashboard']) continue;
    for (const text of Object.values<string>(data)) {
      JSON.parse(text, (key, value) => {
        if (key === 'expr' && typeof value === 'string') queries.push(value);
        return value;
      });
    }
  }
  return queries;
}

export const ALL_RECEIVERS = {
  'on-call': {
    severities: ['critical'],
    pagerDuty: { routingKey: 'pagerduty-0123456789' },
    opsgenie: { apiKey: { name: 'own', keys: { key: 'genie' } }, apiUrl: 'https://api.eu.opsgenie.com/' },
  },
  shop: {
    namespaces: ['shop', 'checkout'],
    slack: { webhookUrl: 'https://hooks.example.com/T0/B0/shop' },
    email: {
      to: 'shop@example.com',
      from: 'alerts@example.com',
      smarthost: 'smtp.example.com:587',
      username: 'alerts',
    },
    webhook: {},
  },
};
