import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, instance } from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import { BLACKBOX } from './chart';

const ALERTS: readonly Alert[] = [
  {
    name: 'ProbeFailing',
    expr: 'probe_success == 0',
    for: '10m',
    severity: 'critical',
    summary: 'The probe of {{ $labels.instance }} fails.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Probes',
  panels: [
    { title: 'Success', expr: 'min by (instance) (probe_success)' },
    { title: 'Duration', expr: 'max by (instance) (probe_duration_seconds)', unit: 's' },
    { title: 'HTTP status', expr: 'max by (instance) (probe_http_status_code)' },
    {
      title: 'Time left of the certificate',
      expr: 'min by (instance) (probe_ssl_earliest_cert_expiry) - time()',
      unit: 's',
    },
  ],
};

export function addBlackboxMonitors(scope: Construct): void {
  addMonitors(scope, BLACKBOX, {
    namespace: MONITORING_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: BLACKBOX, of: 'services', labels: instance(BLACKBOX), port: 'http' }],
    alerts: ALERTS,
  });
}
