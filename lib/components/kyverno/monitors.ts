import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, rateOf, slowestOf } from '../../addon';
import { KYVERNO_NAMESPACE } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Policy: Kyverno',
  panels: [
    { title: 'Failed rules a second', expr: rateOf('kyverno_policy_results_total{rule_result="fail"}', 'policy_name') },
    {
      title: 'Admission time, 99th percentile',
      expr: slowestOf('kyverno_admission_review_duration_seconds', 'pod'),
      unit: 's',
    },
  ],
};

export function addKyvernoMonitors(scope: Construct): void {
  const labels = { 'app.kubernetes.io/part-of': 'kyverno' };
  addMonitors(scope, 'kyverno', {
    namespace: KYVERNO_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'kyverno', of: 'services', labels, port: 'metrics-port' }],
  });
}
