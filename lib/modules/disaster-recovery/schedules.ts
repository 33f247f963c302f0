import { Schedule } from '../../../imports/velero.io';
import { type KubernetesObject, objectOf, stringAt } from '../../addon';
import { DR_NAMESPACE } from './backend';
import type { BackupSchedules, FullBackupSchedule } from './props';

/** As plain objects, since the chart would put its own name in front of theirs. */
export function schedulesOf({ definitions: { manifests = {}, full = {} } = {} }: BackupSchedules): KubernetesObject[] {
  return [
    scheduleOf('manifests', '*/15 * * * *', false, manifests),
    scheduleOf('full', '0 1 * * *', true, { ...full, snapshotMoveData: full.snapshotMoveData ?? false }),
  ];
}

/** Every day of every month, or one of cron's words for as often. */
const DAILY = /(\s\*){3}$|^@(daily|midnight|hourly)$/;

/** The names of those that run at least once a day. */
export function dailySchedules(schedules: BackupSchedules): string[] {
  if (schedules.install === false) return [];
  return schedulesOf(schedules)
    .filter((object) => DAILY.test(stringAt(object, 'spec', 'schedule') ?? ''))
    .flatMap(({ metadata }) => metadata.name ?? []);
}

function scheduleOf(
  name: string,
  standard: string,
  snapshotVolumes: boolean,
  given: FullBackupSchedule,
): KubernetesObject {
  const { schedule = standard, ttl = '720h0m0s', snapshotMoveData } = given;
  return objectOf(Schedule, {
    metadata: { name, namespace: DR_NAMESPACE },
    spec: {
      schedule,
      template: { includedNamespaces: ['*'], includeClusterResources: true, snapshotVolumes, snapshotMoveData, ttl },
    },
  });
}
