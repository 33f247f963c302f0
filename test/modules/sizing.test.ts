import { ClusterChart } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { project } from '../secrets/project';
import { ingress, sso } from '../support/edge';
import { onS3 } from '../support/observability';
import { flotilla } from '../support/output';

const valuesOf = (release: string, profile: any, modules: any): any =>
  synthCluster({ common: { profile }, modules }).values(release);
const loki = (profile: string, fields = {}) =>
  valuesOf('loki-distributed', profile, { logging: { type: 'loki', loki: fields } });
const certManager = (profile: string, values: object) =>
  valuesOf('cert-manager', profile, { ingress: { baseDomain: 'example.com', certManager: { values } } });

describe("the user's settings win", () => {
  test('a request stands, and the other follows the profile', () => {
    expect(loki('small', { resources: { requests: { memory: '2Gi' } } }).querier.resources).toEqual({
      requests: { cpu: '25m', memory: '2Gi' },
      limits: { cpu: '500m', memory: '2Gi' },
    });
  });

  test('a limit lowers our request', () => {
    const { resources } = certManager('standard', { resources: { limits: { cpu: 0.02, memory: '64Mi' } } });
    expect(resources.requests).toEqual({ cpu: 0.02, memory: '64Mi' });
  });

  test('a null stays', () => {
    expect(certManager('standard', { resources: null }).resources).toBeNull();
  });

  test('a budget is not mixed with ours, and one replica gets none', () => {
    const values = certManager('ha', {
      podDisruptionBudget: { enabled: true, minAvailable: 1 },
      webhook: { replicaCount: 1 },
    });
    expect(values.podDisruptionBudget).toEqual({ enabled: true, minAvailable: 1 });
    expect(values.webhook.podDisruptionBudget).toBeUndefined();
    expect(values.cainjector.podDisruptionBudget).toEqual({ enabled: true, maxUnavailable: 1 });
  });

  test('replicas keep the autoscaler off, and the replication factor within them', () => {
    const [ours, theirs] = [loki('ha'), loki('ha', { values: { ingester: { replicas: 1 } } })];
    expect([ours.ingester.autoscaling.minReplicas, ours.loki.commonConfig.replication_factor]).toEqual([3, 3]);
    expect([theirs.ingester.autoscaling, theirs.loki.commonConfig.replication_factor]).toEqual([undefined, 1]);
  });

  test('a list of volumes still gets the folder that a read-only Dex needs', () => {
    const own = { name: 'web', mountPath: '/web' };
    const mountsWith = (volumeMounts: object[]) => {
      const auth: any = sso();
      const modules = { ingress: ingress(), auth: { ...auth, dex: { ...auth.dex, values: { volumeMounts } } } };
      return valuesOf('dex', 'standard', modules).volumeMounts.map(({ mountPath }) => mountPath);
    };
    expect(mountsWith([own])).toEqual(['/web', '/tmp']);
    expect(mountsWith([{ ...own, mountPath: '/tmp' }])).toEqual(['/tmp']);
  });
});

describe('the priority class', () => {
  const modules: any = { networking: { type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: 24 } } };

  test("is the cluster's, with no value", () => {
    const cluster = synthCluster({ common: { priorityClassName: 'platform' }, modules });
    expect(cluster.all('PriorityClass')).toEqual([]);
    expect(cluster.values('cilium')).toMatchObject({ hubble: { ui: { priorityClassName: 'platform' } } });
  });

  test('is made before any pod, also before those of the bootstrap', () => {
    const cluster = synthCluster({ common: { priorityClassName: 'platform', priorityClassValue: 1000 }, modules });
    expect(cluster.unit('namespaces').objects).toContainEqual(
      expect.objectContaining({ kind: 'PriorityClass', value: 1000 }),
    );
    expect(cluster.unit('cilium').dependsOn).toEqual(['namespaces']);
    expect(String(cluster.files.get(`${cluster.name}/bootstrap/namespaces.yaml`))).toContain('kind: PriorityClass');
  });

  test.each([
    [undefined, 'has no class to make'],
    ['system-cluster-critical', 'cannot make a class whose name starts with system-'],
  ])('cannot be made under the name %s', (priorityClassName, message) => {
    expect(() => synthCluster({ common: { priorityClassName, priorityClassValue: 1 }, modules })).toThrow(message);
  });
});

test.each([
  ['standard', 'small', { tracing: { type: 'tempo' } }, ['minio-tracing mode']],
  ['standard', 'small', { monitoring: { type: 'mimir', mimir: onS3('metrics') } }, ['ingester.replicas 3 -> 1']],
  [
    'standard',
    'small',
    { logging: { type: 'loki', loki: { ...onS3('logs'), storeErrors: true } } },
    ['fluentd.scaling.replicas 2 -> 1'],
  ],
  ['ha', 'standard', { logging: { type: 'loki' } }, ['ingester.replicas 3 -> 1']],
  ['standard', 'ha', { monitoring: { type: 'prometheus' } }, ['prometheusSpec.replicas 1 -> 2']],
  ['standard', 'ha', { ingress: ingress(), tracing: { type: 'tempo' } }, []],
  [undefined, 'standard', { monitoring: { type: 'mimir' }, logging: { type: 'loki' } }, []],
])('from %s to %s, the gate stops only where volumes change: %j', async (from, to, modules: any, expected) => {
  const [before, after] = [from, to].map((profile: any) =>
    project((app) => new ClusterChart(app, 'prod', { common: { profile }, modules })).at('dist'),
  );
  const { status, stdout } = await flotilla('diff', before, after, '--format=json', '--no-render');
  expect(status).toBe(expected.length > 0 ? 3 : 0);
  const changes = JSON.parse(stdout).destructive.map(({ change }) => change);
  expect(changes).toEqual(expect.arrayContaining(expected.map((one) => expect.stringContaining(one))));
});

test('Gatekeeper knows of pods and workloads', () => {
  const gatekeeper = { installDefaultPolicies: false, enforcementAction: 'deny' } as const;
  const config: any = synthCluster({ modules: { policy: { type: 'gatekeeper', gatekeeper } } }).find(
    'Config',
    'config',
  );
  expect(config.spec.sync.syncOnly.map(({ group, kind }) => `${group}/${kind}`)).toEqual(
    expect.arrayContaining([
      '/Pod',
      'apps/Deployment',
      'apps/StatefulSet',
      'apps/DaemonSet',
      'batch/Job',
      'batch/CronJob',
    ]),
  );
});
