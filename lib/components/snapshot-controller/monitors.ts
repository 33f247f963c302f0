import type { Construct } from 'constructs';
import { addMonitors, named, podPanels, rateOf, slowestOf } from '../../addon';

const OPERATIONS = 'snapshot_controller_operation_total_seconds';

export function addSnapshotMonitors(scope: Construct, name: string, namespace: string): void {
  addMonitors(scope, name, {
    namespace,
    scrapes: [{ name, of: 'pods', labels: named(name), port: 'http' }],
    dashboard: {
      title: 'Backups: volume snapshots',
      folder: 'Backups',
      panels: [
        { title: 'Operations a second', expr: rateOf(`${OPERATIONS}_count`, 'operation_name, operation_status') },
        { title: 'Time to finish, 99th percentile', expr: slowestOf(OPERATIONS, 'operation_name'), unit: 's' },
        { title: 'Operations under way', expr: 'sum(snapshot_controller_operations_in_flight)' },
        ...podPanels(namespace, `${name}-.+`),
      ],
    },
  });
}
