import type { Construct } from 'constructs';
import { addMonitors, named, podPanels, rateOf } from '../../addon';
import { EXTERNAL_DNS_NAMESPACE as namespace } from './chart';

export function addExternalDnsMonitors(scope: Construct): void {
  addMonitors(scope, 'external-dns', {
    namespace,
    scrapes: [{ name: 'external-dns', of: 'services', labels: named('external-dns'), port: 'http' }],
    alerts: [
      {
        name: 'DnsRecordsNotSynced',
        expr: 'time() - external_dns_controller_last_sync_timestamp_seconds > 900',
        for: '15m',
        severity: 'warning',
        summary: '{{ $labels.job }} has not brought its zone up to date for half an hour.',
      },
    ],
    dashboard: {
      title: 'DNS records',
      folder: 'Ingress',
      panels: [
        { title: 'Records wanted', expr: 'sum by (job) (external_dns_source_endpoints_total)' },
        { title: 'Records in the zone', expr: 'sum by (job) (external_dns_registry_endpoints_total)' },
        { title: "The provider's errors a second", expr: rateOf('external_dns_registry_errors_total', 'job') },
        ...podPanels(namespace, '.+'),
      ],
    },
  });
}
