import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, named } from '../../addon';

const ALERTS: readonly Alert[] = [
  {
    name: 'VeleroBackupFailed',
    expr: 'increase(velero_backup_failure_total{schedule!=""}[1h]) + increase(velero_backup_partial_failure_total{schedule!=""}[1h]) > 0',
    severity: 'warning',
    summary: 'A backup of schedule {{ $labels.schedule }} has failed in whole or in part.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Backups: Velero',
  panels: [
    {
      title: 'Age of the last good backup',
      expr: 'time() - max by (schedule) (velero_backup_last_successful_timestamp)',
      unit: 's',
    },
    {
      title: 'Failed in a day',
      expr: 'sum by (schedule) (increase(velero_backup_failure_total[1d]) + increase(velero_backup_partial_failure_total[1d]))',
    },
    { title: 'Size of the last backup', expr: 'max by (schedule) (velero_backup_tarball_size_bytes)', unit: 'bytes' },
    { title: 'Items that it missed', expr: 'max by (schedule) (velero_backup_items_errors)' },
  ],
};

export function addVeleroMonitors(scope: Construct, namespace: string): void {
  const labels = named('velero');
  addMonitors(scope, 'velero', {
    namespace,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'velero', of: 'services', labels, port: 'http-monitoring' }],
    alerts: ALERTS,
  });
}
