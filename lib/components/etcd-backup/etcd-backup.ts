import { Construct } from 'constructs';
import { type Alert, addMonitors, addSizing, environmentOf, type Reporter, Unit } from '../../addon';
import { bucketEnv, bucketUrl, FALLBACK_REGION } from '../object-storage/bucket';
import { checkExternalEndpoint, externalBucket } from '../object-storage/external-bucket';
import { backupCronJob, ETCD_BACKUP_NAMESPACE, STORE_FOLDER } from './cron-job';
import type { EtcdBackupBucket, EtcdBackupClaim, EtcdBackupConfig } from './props';

const namespace = ETCD_BACKUP_NAMESPACE;

const ofJobs = (time: string): string =>
  `max by (namespace, cronjob) (kube_cronjob_status_last_${time}_time{namespace="${namespace}",cronjob=~"etcd-backup-.+"})`;

const FAILING: Alert = {
  name: 'EtcdBackupFailing',
  expr: `${ofJobs('schedule')} unless ${ofJobs('successful')} >= ${ofJobs('schedule')}`,
  for: '1h',
  severity: 'critical',
  summary: 'The last run of {{ $labels.cronjob }} has stored no snapshot of etcd.',
};

function stores({ type }: EtcdBackupConfig, place: 's3' | 'pvc'): boolean {
  return type === place || type === 'all';
}

export function checkEtcdBackup(config: EtcdBackupConfig, report: Reporter): void {
  if (!stores(config, 's3')) return;
  if (config.s3) checkExternalEndpoint(config.s3, report.at('s3'));
  else report.at('s3').error(`is required when type is ${config.type}`, 'add it, with endpoint and bucketName');
}

/** A CronJob for each place that snapshots of etcd go to. `report` is at `config`. */
export class EtcdBackup extends Construct {
  constructor(
    scope: Construct,
    private readonly config: EtcdBackupConfig,
    report: Reporter,
  ) {
    super(scope, 'etcd-backup');
    if ((config.type ?? 'none') === 'none') return;
    addSizing(this);
    if (stores(config, 's3') && config.s3) this.toBucket(config.s3, report.at('s3'));
    if (stores(config, 'pvc')) this.toClaim(config.pvc ?? {});
    addMonitors(this, 'etcd-backup', { namespace, scrapes: [], alerts: [FAILING] });
  }

  private toBucket(s3: EtcdBackupBucket, report: Reporter): void {
    const name = 'etcd-backup-s3';
    const bucket = externalBucket(this, s3, { namespace, secretName: name, report });
    if (bucket.cloud !== 'aws') {
      report.at('credentials').error('cannot be workloadIdentity with this endpoint', 'give the keys of its S3 API');
    }
    const settings = {
      // The kind of store decides only how buckets are addressed; this one takes paths, which every store serves.
      PROVIDER: 'Other',
      ENDPOINT: bucketUrl(bucket),
      REGION: bucket.region ?? FALLBACK_REGION,
      ENV_AUTH: 'true',
      // Otherwise the account would need the right to make buckets.
      NO_CHECK_BUCKET: 'true',
    };
    const env = Object.entries(settings).map(([key, value]) => ({ name: `RCLONE_S3_${key}`, value }));
    const { schedule, retentionTime } = s3;
    new Unit(this, name, { leaf: true }).add(
      {
        apiVersion: 'v1',
        kind: 'ServiceAccount',
        metadata: { name, namespace, annotations: bucket.identity?.annotations },
      },
      backupCronJob(this, this.config, {
        name,
        schedule,
        retentionTime,
        target: `:s3:${bucket.name}`,
        env: [...env, ...(bucketEnv(bucket) ?? [])],
        serviceAccountName: name,
      }),
    );
  }

  private toClaim(pvc: EtcdBackupClaim): void {
    const name = 'etcd-backup-pvc';
    const { schedule, retentionTime, size = '10G', accessModes = ['ReadWriteOnce'] } = pvc;
    const claimName = pvc.name || `${name}-storage`;
    const unit = new Unit(this, name, {
      leaf: true,
      // Only the claim stays: a CronJob that was left running would go on deleting the older snapshots.
      keep: false,
      // Most classes bind a claim only when a pod uses it, which here may be a day later.
      kustomization: { wait: false },
    });
    unit.add(backupCronJob(this, this.config, { name, schedule, retentionTime, target: STORE_FOLDER, claimName }));
    if (pvc.name) return;
    const storageClassName = pvc.storageClass || environmentOf(this).common.storageClass;
    unit.add({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: claimName, namespace },
      spec: { storageClassName, accessModes, resources: { requests: { storage: size } } },
    });
  }
}
