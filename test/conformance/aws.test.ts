import { synthCluster } from '../../lib/testing';
import { chartsOf, conforms, needs, render } from './support';
import { scrapedBy } from './support/scrapes';

const ROLE = 'eks.amazonaws.com/role-arn';
const role = (name: string) => ({ credentials: { workloadIdentity: { annotations: { [ROLE]: name } } } });

const props = {
  kubernetesVersion: '1.34',
  modules: {
    aws: { region: 'eu-west-1', clusterName: 'Prod_1', clusterAutoscaler: role('scale'), ebsCsiDriver: role('ebs') },
    dr: {
      type: 'eks',
      velero: { eks: { bucketName: 'backups', region: 'eu-west-2', prefixName: 'p', ...role('velero') } },
    },
  },
} as const;
const monitored = { ...props, modules: { ...props.modules, monitoring: { type: 'prometheus' } } } as const;
const perNode = ['aws-node-termination-handler', 'ebs-csi-node', 'node-agent'];

conforms('EKS', props, { perNode });
conforms('EKS with monitoring', monitored, {
  perNode: [...perNode, 'node-exporter', 'x509-certificate-exporter-control-plane'],
  install: false,
});

const cluster = synthCluster(monitored);

needs({ charts: chartsOf(cluster) }).describe('in the real charts', () => {
  const podOf = async (kind: string, name: string) => (await render(cluster)).find(kind, name).spec.template.spec;

  test.each([
    ['Deployment', 'cluster-autoscaler', 'cluster-autoscaler', 'scale'],
    ['Deployment', 'ebs-csi-controller', 'ebs-csi-controller-sa', 'ebs'],
    ['Deployment', 'velero', 'velero', 'velero'],
    ['DaemonSet', 'node-agent', 'velero', 'velero'],
  ])('%s %s runs as %s, with its role', async (kind, name, account, arn) => {
    expect((await podOf(kind, name)).serviceAccountName).toBe(account);
    const { metadata } = (await render(cluster)).find('ServiceAccount', account, 'kube-system');
    expect(metadata.annotations[ROLE]).toBe(arn);
  });

  test("the autoscaler has the cluster's version, tags and region", async () => {
    const [{ image, command, env }] = (await podOf('Deployment', 'cluster-autoscaler')).containers;
    expect(image).toMatch(/:v1\.34\./);
    expect(command).toEqual(
      expect.arrayContaining([
        '--node-group-auto-discovery=asg:tag=k8s.io/cluster-autoscaler/enabled,k8s.io/cluster-autoscaler/Prod_1',
        '--expander=least-waste',
        '--skip-nodes-with-local-storage=false',
      ]),
    );
    expect(env).toContainEqual({ name: 'AWS_REGION', value: 'eu-west-1' });
  });

  test('the termination handler opens no port on its node', async () => {
    const [{ env, ports }] = (await podOf('DaemonSet', 'aws-node-termination-handler')).containers;
    expect(ports).toBeUndefined();
    expect(Object.fromEntries(env.map(({ name, value }) => [name, value]))).toMatchObject({
      ENABLE_PROMETHEUS_SERVER: 'false',
      ENABLE_REBALANCE_MONITORING: 'true',
      ENABLE_SCHEDULED_EVENT_DRAINING: 'false',
      EMIT_KUBERNETES_EVENTS: 'true',
    });
  });

  test("the EBS driver has the cluster's tag and region, and takes snapshots", async () => {
    const { containers } = await podOf('Deployment', 'ebs-csi-controller');
    expect(containers[0].args).toContain('--k8s-tag-cluster-id=Prod_1');
    expect(containers[0].env).toContainEqual({ name: 'AWS_REGION', value: 'eu-west-1' });
    expect(containers.map(({ name }) => name)).toContain('csi-snapshotter');
  });

  test('Velero has its bucket and no Secret', async () => {
    const rendered = await render(cluster);
    expect(rendered.find('BackupStorageLocation', 'default').spec).toMatchObject({
      objectStorage: { bucket: 'backups', prefix: 'p' },
      config: { region: 'eu-west-2' },
    });
    expect(rendered.find('VolumeSnapshotLocation', 'default').spec.config).toEqual({ region: 'eu-west-2' });
    expect(JSON.stringify(rendered.of('velero'))).not.toMatch(/secretName|secretKeyRef/);
  });

  test('each monitor finds its pods and port', async () => {
    const rendered = await render(synthCluster({ ...props, services: { metrics: {} } }));
    expect(scrapedBy(rendered, 'cluster-autoscaler')).toEqual(['cluster-autoscaler:8085']);
    const [{ targetPort }] = rendered.find('ServiceMonitor', 'ebs-csi-controller').spec.endpoints;
    const [{ ports }] = rendered.find('Deployment', 'ebs-csi-controller').spec.template.spec.containers;
    expect(ports.map(({ containerPort }) => containerPort)).toContain(targetPort);
  });
});
