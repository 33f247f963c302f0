import type { Construct } from 'constructs';
import { addMonitors } from '../../addon';

export function addMinioMonitors(scope: Construct, name: string, namespace: string): void {
  const labels = { app: 'minio', release: name, monitoring: 'true' };
  const usable = (part: string): string =>
    `max by (namespace, job) (minio_cluster_capacity_usable_${part}_bytes{job="${name}"})`;
  addMonitors(scope, name, {
    namespace,
    scrapes: [{ name, of: 'services', labels, port: 'http', path: '/minio/v2/metrics/cluster' }],
    dashboard: {
      title: `Storage: ${name}`,
      panels: [
        { title: 'Free space', expr: usable('free'), unit: 'bytes' },
        { title: 'Drives offline', expr: `max(minio_cluster_drive_offline_total{job="${name}"})` },
      ],
    },
    alerts: [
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
