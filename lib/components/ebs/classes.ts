import type { Construct } from 'constructs';
import { type StringMap, Unit } from '../../addon';

const NAME = 'ebs-sc';
const DRIVER = 'ebs.csi.aws.com';

export function addStorageClass(scope: Construct, parameters: StringMap = { type: 'gp3', encrypted: 'true' }): void {
  const unit = new Unit(scope, 'ebs-storage-class').add({
    apiVersion: 'storage.k8s.io/v1',
    kind: 'StorageClass',
    metadata: { name: NAME, annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
    provisioner: DRIVER,
    parameters,
    allowVolumeExpansion: true,
    volumeBindingMode: 'WaitForFirstConsumer',
  });
  unit.guard(
    'aws.storageClass.parameters',
    parameters,
    `Kubernetes cannot change the parameters of a StorageClass. Delete ${NAME} on the cluster, which leaves its volumes as they are.`,
  );
}

/** Velero takes its snapshots with it. They outlive their objects, which Velero deletes once a backup is done. */
export function addSnapshotClass(scope: Construct): void {
  new Unit(scope, 'ebs-snapshot-class', { leaf: true, holdsData: false }).add({
    apiVersion: 'snapshot.storage.k8s.io/v1',
    kind: 'VolumeSnapshotClass',
    metadata: { name: NAME, labels: { 'velero.io/csi-volumesnapshot-class': 'true' } },
    driver: DRIVER,
    deletionPolicy: 'Retain',
  });
}
