import { deepMerge } from '../../lib/base/json';
import { ISSUER } from './edge';

export const OFF = { enabled: false };

/** A cluster with every component that has a switch. */
export const withEverySwitch = (...modules: any[]): any => ({
  common: { networkPoliciesEnabled: true },
  modules: deepMerge(
    {
      networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: 24 } },
      ingress: { baseDomain: 'ops.example.com', haproxy: { type: 'single' }, certManager: { clusterIssuer: ISSUER } },
      monitoring: { type: 'prometheus' },
      logging: { type: 'opensearch', opensearch: { type: 'single' } },
      policy: { type: 'gatekeeper', gatekeeper: { installDefaultPolicies: true, enforcementAction: 'deny' } },
      dr: { type: 'on-premises', velero: {} },
    },
    ...modules,
  ),
});

/** The switches of components that nothing needs, each with what would show that it is there. */
export const SWITCHES: [trace: RegExp, modules: object][] = [
  [/hubble/i, { networking: { cilium: { hubble: OFF } } }],
  [/forecastle/i, { ingress: { forecastle: OFF } }],
  [/alertmanager/i, { monitoring: { alertmanager: OFF } }],
  [/grafana/i, { monitoring: { grafana: OFF } }],
  [/blackbox/i, { monitoring: { blackboxExporter: OFF } }],
  [/x509/i, { monitoring: { x509Exporter: OFF } }],
  [/kube-?state-?metrics/i, { monitoring: { kubeStateMetrics: OFF } }],
  [/node-?exporter/i, { monitoring: { nodeExporter: OFF, prometheusAdapter: { resourceMetrics: false } } }],
  [/prometheus-adapter/i, { monitoring: { prometheusAdapter: OFF } }],
  [/opensearch-dashboards|index-patterns/i, { logging: { opensearch: { dashboards: OFF } } }],
  [/policy-manager|gpm/i, { policy: { gatekeeper: { policyManager: OFF } } }],
  [/node-?agent/i, { dr: { velero: { nodeAgent: OFF } } }],
];
