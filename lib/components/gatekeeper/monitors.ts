import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, podPanels, rateOf, slowestOf } from '../../addon';
import { GATEKEEPER_NAMESPACE } from './chart';

/** In the API server's metrics. */
const WEBHOOKS = 'name=~".+[.]gatekeeper[.]sh"';
const FAILED_OPEN = rateOf(`apiserver_admission_webhook_fail_open_count{${WEBHOOKS}}`, 'name');
const FAILED_CLOSED = rateOf(
  `apiserver_admission_webhook_rejection_count{${WEBHOOKS},error_type="calling_webhook_error"}`,
  'name',
);

const ALERTS: readonly Alert[] = [
  {
    name: 'GatekeeperFailingOpen',
    expr: `${FAILED_OPEN} > 0`,
    for: '10m',
    severity: 'warning',
    summary: 'The API server cannot reach {{ $labels.name }}, and admits objects unchecked.',
  },
  {
    name: 'GatekeeperFailingClosed',
    expr: `${FAILED_CLOSED} > 0`,
    for: '10m',
    severity: 'critical',
    summary: 'The API server cannot reach {{ $labels.name }}, and refuses objects.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Policy: Gatekeeper',
  folder: 'Policy',
  panels: [
    { title: 'Violations found by the audit', expr: 'sum by (enforcement_action) (gatekeeper_violations)' },
    {
      title: 'Admission time, 99th percentile',
      expr: slowestOf('gatekeeper_validation_request_duration_seconds', 'admission_status'),
      unit: 's',
    },
    {
      title: 'Admission requests',
      expr: rateOf('gatekeeper_validation_request_count', 'admission_status'),
      unit: 'reqps',
    },
    { title: 'Admitted unchecked', expr: FAILED_OPEN, unit: 'reqps' },
    { title: 'Refused unchecked', expr: FAILED_CLOSED, unit: 'reqps' },
    { title: 'Constraints', expr: 'max by (enforcement_action, status) (gatekeeper_constraints)' },
    { title: 'Templates', expr: 'max by (status) (gatekeeper_constraint_templates)' },
    { title: 'Synced objects', expr: 'max by (kind, status) (gatekeeper_sync)' },
    { title: 'Age of the last audit', expr: 'time() - max(gatekeeper_audit_last_run_time)', unit: 's' },
    ...podPanels(GATEKEEPER_NAMESPACE, 'gatekeeper-.+'),
  ],
};

export function addGatekeeperMonitors(scope: Construct): void {
  addMonitors(scope, 'gatekeeper', {
    namespace: GATEKEEPER_NAMESPACE,
    dashboard: DASHBOARD,
    alerts: ALERTS,
    scrapes: [{ name: 'gatekeeper', of: 'pods', labels: { 'gatekeeper.sh/system': 'yes' }, port: 'metrics' }],
  });
}
