import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, podPanels, rateOf } from '../../addon';
import { ROOK_NAMESPACE } from './chart';

/** Ceph's own health checks cover its disks, monitors, placement groups and free space. */
const ALERTS: readonly Alert[] = [
  {
    name: 'CephHealthError',
    expr: 'max by (namespace) (ceph_health_status) == 2',
    for: '5m',
    severity: 'critical',
    summary: 'Ceph is in HEALTH_ERR: volumes may be unavailable or full. The status of the CephCluster says why.',
  },
  {
    name: 'CephHealthWarning',
    expr: 'max by (namespace) (ceph_health_status) == 1',
    for: '30m',
    severity: 'warning',
    summary: 'Ceph has been in HEALTH_WARN for half an hour. The status of the CephCluster says why.',
  },
];

const byPool = (expr: string): string =>
  `${expr} * on (pool_id) group_left (name) max by (pool_id, name) (ceph_pool_metadata)`;

const DASHBOARD: Dashboard = {
  title: 'Storage: Ceph',
  folder: 'Storage',
  panels: [
    { title: 'Health (0 is good, 2 an error)', expr: 'max(ceph_health_status)' },
    { title: 'Failing health checks', expr: 'max by (name, severity) (ceph_health_detail == 1)' },
    { title: 'Space used', expr: 'max(ceph_cluster_total_used_bytes / ceph_cluster_total_bytes)', unit: 'percentunit' },
    { title: 'Stored by pool', expr: byPool('max by (pool_id) (ceph_pool_stored)'), unit: 'bytes' },
    { title: 'Monitors in quorum', expr: 'max by (ceph_daemon) (ceph_mon_quorum_status)' },
    { title: 'OSDs that are up', expr: 'max by (ceph_daemon) (ceph_osd_up)' },
    { title: 'Placement groups that are not clean', expr: byPool('max by (pool_id) (ceph_pg_total - ceph_pg_clean)') },
    { title: 'Time to commit a write', expr: 'max by (ceph_daemon) (ceph_osd_commit_latency_ms) / 1000', unit: 's' },
    { title: 'Read by pool', expr: byPool(rateOf('ceph_pool_rd_bytes', 'pool_id')), unit: 'Bps' },
    { title: 'Written by pool', expr: byPool(rateOf('ceph_pool_wr_bytes', 'pool_id')), unit: 'Bps' },
    ...podPanels(ROOK_NAMESPACE, '.+'),
  ],
};

export function addCephMonitors(scope: Construct): void {
  addMonitors(scope, 'rook-ceph', {
    namespace: ROOK_NAMESPACE,
    // The operator makes this Service, for the manager that is active.
    scrapes: [{ name: 'ceph', of: 'services', labels: { app: 'rook-ceph-mgr' }, port: 'http-metrics' }],
    alerts: ALERTS,
    dashboard: DASHBOARD,
  });
}
