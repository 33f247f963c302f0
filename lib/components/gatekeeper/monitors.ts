import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, slowestOf } from '../../addon';
import { GATEKEEPER_NAMESPACE } from './chart';

const DASHBOARD: Dashboard = {
  title: 'Policy: Gatekeeper',
  panels: [
    { title: 'Violations found by the audit', expr: 'sum by (enforcement_action) (gatekeeper_violations)' },
    {
      title: 'Admission time, 99th percentile',
      expr: slowestOf('gatekeeper_validation_request_duration_seconds', 'admission_status'),
      unit: 's',
    },
  ],
};

export function addGatekeeperMonitors(scope: Construct): void {
  addMonitors(scope, 'gatekeeper', {
    namespace: GATEKEEPER_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'gatekeeper', of: 'pods', labels: { 'gatekeeper.sh/system': 'yes' }, port: 'metrics' }],
  });
}
