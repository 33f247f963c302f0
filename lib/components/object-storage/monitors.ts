import type { Construct } from 'constructs';
import { addMonitors, podPanels, rateOf } from '../../addon';

export function addMinioMonitors(scope: Construct, name: string, namespace: string): void {
  const labels = { app: 'minio', release: name, monitoring: 'true' };
  const own = (metric: string): string => `minio_${metric}{job="${name}"}`;
  const highest = (metric: string): string => `max by (namespace, job) (${own(metric)})`;
  const usable = (part: string): string => highest(`cluster_capacity_usable_${part}_bytes`);
  addMonitors(scope, name, {
    namespace,
    scrapes: [{ name, of: 'services', labels, port: 'http', path: '/minio/v2/metrics/cluster' }],
    dashboard: {
      title: `Storage: ${name}`,
      folder: 'Storage',
      panels: [
        { title: 'Free space', expr: usable('free'), unit: 'bytes' },
        { title: 'Drives offline', expr: highest('cluster_drive_offline_total') },
        { title: 'Servers offline', expr: highest('cluster_nodes_offline_total') },
        { title: 'Drives that are healing', expr: highest('cluster_health_erasure_set_healing_drives') },
        { title: 'Requests that wait', expr: highest('s3_requests_waiting_total') },
        { title: 'Refused logins a second', expr: rateOf(own('s3_requests_rejected_auth_total'), 'pod') },
        { title: 'Received', expr: rateOf(own('s3_traffic_received_bytes'), 'pod'), unit: 'Bps' },
        { title: 'Sent', expr: rateOf(own('s3_traffic_sent_bytes'), 'pod'), unit: 'Bps' },
        ...podPanels(namespace, `${name}-.+`),
      ],
    },
    alerts: [
      {
        name: 'MinioDriveOffline',
        expr: `${highest('cluster_drive_offline_total')} > 0`,
        for: '5m',
        severity: 'critical',
        summary: `A drive of ${name} is offline.`,
      },
      {
        name: 'MinioServerOffline',
        expr: `${highest('cluster_nodes_offline_total')} > 0`,
        for: '5m',
        severity: 'critical',
        summary: `A server of ${name} is offline.`,
      },
      {
        name: 'MinioAlmostFull',
        expr: `${usable('free')} / ${usable('total')} < 0.1`,
        for: '15m',
        severity: 'warning',
        summary: `Less than a tenth of the space of ${name} is free.`,
      },
    ],
  });
}
