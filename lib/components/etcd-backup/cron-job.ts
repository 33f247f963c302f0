import type { Construct } from 'constructs';
import {
  environmentOf,
  type JsonObject,
  type KubernetesObject,
  named,
  ON_CONTROL_PLANE,
  profileOf,
  resourcesFor,
  TOLERATE_ALL,
  useImage,
  usePullSecrets,
} from '../../addon';
import type { EtcdBackupConfig, EtcdBackupTarget } from './props';

export const ETCD_BACKUP_NAMESPACE = 'kube-system';
export const STORE_FOLDER = '/store';

const ETCD_IMAGE = 'registry.k8s.io/etcd:3.6.5-0';
const RCLONE_IMAGE = 'docker.io/rclone/rclone:1.73.3';
const WORK_FOLDER = '/work';

/** By etcdctl's flag. Each file is mounted alone, since the folder also has the keys of the cluster's authorities. */
const CERTIFICATES = { cacert: 'etcd/ca.crt', cert: 'apiserver-etcd-client.crt', key: 'apiserver-etcd-client.key' };

/**
 * It deletes only after a copy has succeeded, and never that copy. The pattern spells out the date, so that the prefix
 * `prod-` leaves the snapshots of `prod-eu-` alone.
 */
const STORE_SCRIPT = `set -eu
file="$PREFIX$(date -u +%Y%m%dT%H%M%SZ).etcdb"
rclone copyto "$SNAPSHOT" "$TARGET/$file"
rclone delete "$TARGET" --min-age "$RETENTION" --filter "- /$file" \\
  --filter "+ /$PREFIX${'[0-9]'.repeat(8)}T${'[0-9]'.repeat(6)}Z.etcdb" --filter '- **'
`;

/** One place for snapshots. */
export interface SnapshotStore extends EtcdBackupTarget {
  /** Of the CronJob. */
  readonly name: string;
  /** As rclone spells it. */
  readonly target: string;
  readonly env?: readonly JsonObject[];
  readonly serviceAccountName?: string;
  /** The PVC to mount at `STORE_FOLDER`. */
  readonly claimName?: string;
}

export function backupCronJob(scope: Construct, config: EtcdBackupConfig, store: SnapshotStore): KubernetesObject {
  const { name, schedule = '0 1 * * *' } = store;
  // Velero would otherwise copy the snapshot's volumes into its own backups.
  const labels = { ...named(name), 'velero.io/exclude-from-backup': 'true' };
  const template = { metadata: { labels }, spec: podOf(scope, config, store) };
  return {
    apiVersion: 'batch/v1',
    kind: 'CronJob',
    metadata: { name, namespace: ETCD_BACKUP_NAMESPACE, labels: named(name) },
    spec: {
      schedule,
      concurrencyPolicy: 'Forbid',
      // With no deadline, one Job that hangs would stop every later one.
      jobTemplate: { metadata: { labels }, spec: { activeDeadlineSeconds: 3000, backoffLimit: 3, template } },
    },
  };
}

function podOf(scope: Construct, config: EtcdBackupConfig, store: SnapshotStore): JsonObject {
  const { cluster = 'etcd', common } = environmentOf(scope);
  const {
    endpoint = 'https://127.0.0.1:2379',
    pkiFolder = '/etc/kubernetes/pki',
    backupPrefix = `${cluster}-`,
  } = config;
  const { claimName, retentionTime = '10d' } = store;
  const snapshot = `${WORK_FOLDER}/snapshot.db`;
  const flags = Object.keys(CERTIFICATES);
  const work = { name: 'work', mountPath: WORK_FOLDER };
  const shared = {
    resources: resourcesFor(profileOf(scope), '50m', '128Mi'),
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true },
  };
  const save = {
    ...shared,
    name: 'snapshot',
    image: useImage(scope, ETCD_IMAGE).reference,
    command: ['etcdctl', `--endpoints=${endpoint}`, ...flags.map((flag) => `--${flag}=/pki/${flag}`)],
    args: ['snapshot', 'save', snapshot],
    volumeMounts: [work, ...flags.map((name) => ({ name, mountPath: `/pki/${name}`, readOnly: true }))],
  };
  const variables = {
    SNAPSHOT: snapshot,
    TARGET: store.target,
    PREFIX: backupPrefix,
    RETENTION: retentionTime,
    RCLONE_CONFIG: '/dev/null',
  };
  const copy = {
    ...shared,
    name: 'store',
    image: useImage(scope, RCLONE_IMAGE).reference,
    command: ['sh', '-c', STORE_SCRIPT],
    env: [...Object.entries(variables).map(([name, value]) => ({ name, value })), ...(store.env ?? [])],
    volumeMounts: [work, ...(claimName ? [{ name: 'store', mountPath: STORE_FOLDER }] : [])],
  };
  return {
    restartPolicy: 'Never',
    // etcd may listen on its node's loopback alone.
    hostNetwork: true,
    dnsPolicy: 'ClusterFirstWithHostNet',
    affinity: ON_CONTROL_PLANE,
    tolerations: TOLERATE_ALL,
    priorityClassName: common.priorityClassName,
    serviceAccountName: store.serviceAccountName,
    automountServiceAccountToken: false,
    imagePullSecrets: usePullSecrets(scope, ETCD_BACKUP_NAMESPACE),
    // The client's key is not for other users, and its owner differs between installers.
    securityContext: { runAsUser: 0, seccompProfile: { type: 'RuntimeDefault' } },
    initContainers: [save],
    containers: [copy],
    volumes: [
      { name: 'work', emptyDir: {} },
      ...Object.entries(CERTIFICATES).map(([name, file]) => ({
        name,
        hostPath: { path: `${pkiFolder}/${file}`, type: 'File' },
      })),
      ...(claimName ? [{ name: 'store', persistentVolumeClaim: { claimName } }] : []),
    ],
  };
}
