import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, named } from '../../addon';

const ALERTS: readonly Alert[] = [
  {
    name: 'VeleroBackupFailed',
    expr: 'increase(velero_backup_failure_total{schedule!=""}[1h]) + increase(velero_backup_partial_failure_total{schedule!=""}[1h]) > 0',
    severity: 'warning',
    summary: 'A backup of schedule {{ $labels.schedule }} has failed in whole or in part.',
  },
  {
    name: 'VeleroBackupInvalid',
    expr: 'increase(velero_backup_validation_failure_total{schedule!=""}[1h]) > 0',
    severity: 'warning',
    summary: 'A backup of schedule {{ $labels.schedule }} could not start: its storage location may be unavailable.',
  },
];

/** A schedule that stops has no failures to count. The hour beyond a day lets a backup take longer than the last one. */
function overdueAlerts(daily: readonly string[]): Alert[] {
  const of = (metric: string): string => `max by (namespace, schedule) (${metric}{schedule=~"${daily.join('|')}"})`;
  const lastSuccess = of('velero_backup_last_successful_timestamp');
  return [
    {
      name: 'VeleroNoRecentBackup',
      expr: `time() - ${lastSuccess} > 25 * 3600`,
      for: '5m',
      severity: 'critical',
      summary: 'Schedule {{ $labels.schedule }} has made no complete backup for over a day.',
    },
    {
      name: 'VeleroNoBackup',
      expr: `${of('velero_backup_attempt_total')} unless ${lastSuccess}`,
      for: '25h',
      severity: 'critical',
      summary: 'Schedule {{ $labels.schedule }} has run for over a day and has no complete backup.',
    },
  ];
}

const DASHBOARD: Dashboard = {
  title: 'Backups: Velero',
  folder: 'Backups',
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
    { title: 'Started in a day', expr: 'sum by (schedule) (increase(velero_backup_attempt_total[1d]))' },
    { title: 'Items in the last backup', expr: 'max by (schedule) (velero_backup_items_total)' },
    {
      title: 'Failed volume snapshots in a day',
      expr: 'sum by (schedule) (increase(velero_volume_snapshot_failure_total[1d]))',
    },
    { title: 'Failed restores in a day', expr: 'sum by (schedule) (increase(velero_restore_failed_total[1d]))' },
  ],
};

export function addVeleroMonitors(scope: Construct, namespace: string, dailySchedules: readonly string[] = []): void {
  const labels = named('velero');
  addMonitors(scope, 'velero', {
    namespace,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'velero', of: 'services', labels, port: 'http-monitoring' }],
    alerts: [...ALERTS, ...(dailySchedules.length > 0 ? overdueAlerts(dailySchedules) : [])],
  });
}
