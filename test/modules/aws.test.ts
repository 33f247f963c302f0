import { synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';

const aws = (more: object = {}, props: any = {}) =>
  synthCluster({
    kubernetesVersion: '1.34',
    ...props,
    modules: { aws: { region: 'eu-west-1', ...more }, ...props.modules },
  });

test.each([
  ['1.33', 'v1.33.6'],
  ['v1.34.2-eks-1', 'v1.34.5'],
  ['1.40', 'v1.40.0'],
])('on Kubernetes %s the autoscaler is %s', (kubernetesVersion, tag) => {
  const cluster = aws({}, { kubernetesVersion });
  expect(cluster.values('cluster-autoscaler').image).toEqual({ tag });
  expect(JSON.stringify(cluster.inventory.images)).toContain(`cluster-autoscaler:${tag}`);
});

test('with no Kubernetes version the autoscaler warns', () => {
  expect(aws({}, { kubernetesVersion: undefined }).warnings).toMatchObject([
    { field: 'modules.aws.clusterAutoscaler' },
  ]);
});

test('what claims a volume waits for the driver and its class, and the driver stays when it leaves the tree', () => {
  const cluster = aws({}, { modules: { tracing: { type: 'tempo' } } });
  expect(cluster.unit('minio-tracing').dependsOn).toEqual(
    expect.arrayContaining(['aws-ebs-csi-driver', 'ebs-storage-class']),
  );
  expect(cluster.unit('ebs-snapshot-class').dependsOn).toContain('snapshot-controller');
  expect(cluster.inventory.units.find(({ name }) => name === 'aws-ebs-csi-driver')).toMatchObject({ kept: true });
  expect(cluster.find('StorageClass', 'ebs-sc').parameters).toEqual({ type: 'gp3', encrypted: 'true' });
});

test('every part can be switched off', () => {
  const parts =
    'clusterAutoscaler nodeTerminationHandler ebsCsiDriver ebsSnapshotController storageClass snapshotClass';
  expect(aws(Object.fromEntries(parts.split(' ').map((part) => [part, { enabled: false }]))).objects).toEqual([]);
});

test('the certificate exporter leaves the nodes alone, whose kubelets have no client certificate', () => {
  const cluster = aws({}, { modules: { monitoring: { type: 'prometheus' } } });
  const { daemonSets } = cluster.values('x509-certificate-exporter').hostPathsExporter as any;
  expect(Object.keys(daemonSets)).toEqual(['control-plane']);
});

test('a second snapshot controller is refused', () => {
  const dr = { type: 'on-premises', velero: { snapshotController: { install: true } } };
  expect(refusal(() => aws({}, { modules: { dr } }))).toContain('installs snapshot-controller, and so does');
});
