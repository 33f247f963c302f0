import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, instance, podPanels, rateOf } from '../../addon';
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
  folder: 'Ingress',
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
    {
      title: 'Cluster issuers that are ready',
      expr: 'min by (name) (certmanager_clusterissuer_ready_status{condition="True"})',
    },
    {
      title: 'ACME requests',
      expr: rateOf('certmanager_http_acme_client_request_count', 'host, status'),
      unit: 'reqps',
    },
    { title: 'Errors a second', expr: rateOf('certmanager_controller_sync_error_count', 'controller') },
    ...podPanels(CERT_MANAGER_NAMESPACE, '.+'),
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
