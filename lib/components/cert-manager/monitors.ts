import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, instance } from '../../addon';
import { CERT_MANAGER_NAMESPACE } from './chart';

const ALERTS: readonly Alert[] = [
  {
    name: 'CertificateNotReady',
    expr: 'certmanager_certificate_ready_status{condition="True"} == 0',
    for: '1h',
    severity: 'warning',
    summary: 'Certificate {{ $labels.exported_namespace }}/{{ $labels.name }} has not been issued for an hour.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Certificates',
  panels: [
    {
      title: 'Time left',
      expr: 'min by (exported_namespace, name) (certmanager_certificate_expiration_timestamp_seconds > 0) - time()',
      unit: 's',
    },
    {
      title: 'Ready',
      expr: 'min by (exported_namespace, name) (certmanager_certificate_ready_status{condition="True"})',
    },
  ],
};

export function addCertManagerMonitors(scope: Construct): void {
  const labels = instance('cert-manager');
  addMonitors(scope, 'cert-manager', {
    namespace: CERT_MANAGER_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'cert-manager', of: 'pods', labels, port: 'http-metrics' }],
    alerts: ALERTS,
  });
}
