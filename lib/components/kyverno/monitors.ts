import type { Construct } from 'constructs';
import {
  addMonitors,
  type Dashboard,
  type DashboardMetadata,
  type JsonObject,
  podPanels,
  rateOf,
  slowestOf,
} from '../../addon';
import { KYVERNO_NAMESPACE } from './chart';

/** ValidatingPolicies have a counter of their own. The other is that of ClusterPolicies and Policies. */
const resultsOf = (result: string): string =>
  [
    `kyverno_validating_policy_results_total{result="${result}"}`,
    `kyverno_policy_results_total{rule_result="${result}"}`,
  ]
    .map((counter) => rateOf(counter, 'policy_name, resource_namespace'))
    .join(' or ');

const DASHBOARD: Dashboard = {
  title: 'Policy: Kyverno',
  folder: 'Policy',
  panels: [
    { title: 'Failed rules a second', expr: resultsOf('fail') },
    { title: 'Rules that could not be evaluated, a second', expr: resultsOf('error') },
    {
      title: 'Admission time, 99th percentile',
      expr: slowestOf('kyverno_admission_review_duration_seconds', 'pod'),
      unit: 's',
    },
    { title: 'Admission requests', expr: rateOf('kyverno_admission_requests_total', 'resource_kind'), unit: 'reqps' },
    ...podPanels(KYVERNO_NAMESPACE, 'kyverno-.+'),
  ],
};

export function kyvernoDashboardValues({ labels, annotations }: DashboardMetadata): JsonObject {
  return { grafana: { enabled: true, labels, annotations } };
}

export function addKyvernoMonitors(scope: Construct): void {
  const labels = { 'app.kubernetes.io/part-of': 'kyverno' };
  addMonitors(scope, 'kyverno', {
    namespace: KYVERNO_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'kyverno', of: 'services', labels, port: 'metrics-port' }],
  });
}
