// These trees have no release, so verify needs no helm. api-server-parity.test.ts holds the same verdicts to a real server.
import { readFileSync } from 'node:fs';
import { Unit } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { SCHEMAS_MINOR } from '../../lib/review/api/schema';
import { verifyTree } from '../../lib/review/verify';
import { synthCluster } from '../../lib/testing';
import { folderWith } from '../support/folders';

const object = (apiVersion: string, kind: string, rest = {}, name = 'a') => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default' },
  ...rest,
});
const workload = (pod = {}, container = {}, spec = {}, kind = 'Deployment') =>
  object('apps/v1', kind, {
    spec: { ...spec, template: { spec: { ...pod, containers: [{ name: 'a', image: 'a', ...container }] } } },
  });
const crd = (group: string, kind: string, spec: object, version = {}) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}` },
  spec: {
    group,
    names: { kind, plural: `${kind.toLowerCase()}s` },
    scope: 'Namespaced',
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
        ...version,
      },
    ],
  },
});

async function findings(
  objects: any[],
  props: object = { kubernetesVersion: '1.34' },
  options = {},
  add = (_: Unit) => {},
) {
  const cluster = synthCluster(
    { apis: ['monitoring.coreos.com', 'example.org', 'gateway.networking.k8s.io'], ...props },
    (scope) => {
      const unit = new Unit(scope, 'app');
      unit.add(...objects);
      add(unit);
    },
  );
  const { diagnostics } = await verifyTree(folderWith(Object.fromEntries(cluster.files)), options);
  return diagnostics.map((one) => formatDiagnostics([{ ...one, cluster: undefined, source: undefined }]));
}

describe('API versions', () => {
  const flowSchema = (version: string) => [object(`flowcontrol.apiserver.k8s.io/${version}`, 'FlowSchema')];

  test.each([
    [
      'policy/v1beta1',
      'PodDisruptionBudget',
      'error: Kubernetes 1.25 removed PodDisruptionBudget in policy/v1beta1\n  fix: use policy/v1',
    ],
    [
      'extensions/v1beta1',
      'Ingress',
      'error: Kubernetes 1.22 removed Ingress in extensions/v1beta1\n  fix: use networking.k8s.io/v1',
    ],
    ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', expect.stringMatching(/^error: .*use autoscaling\/v2$/s)],
    ['policy/v1beta1', 'PodSecurityPolicy', expect.stringMatching(/^error: .*no version has this kind/s)],
    ['v1', 'Deployment', 'error: Kubernetes has no Deployment in v1\n  fix: use apps/v1'],
    ['apps/v1', 'Deploymnet', expect.stringMatching(/^error: .*did you mean "Deployment"/s)],
    ['v1', 'Endpoints', 'warning: Endpoints in v1 is deprecated since Kubernetes 1.33'],
    ['resource.k8s.io/v1beta1', 'ResourceClaim', expect.stringMatching(/^warning: .*by default/)],
    [
      'admissionregistration.k8s.io/v1',
      'MutatingAdmissionPolicy',
      expect.stringMatching(/^error: .*needs Kubernetes 1.36/),
    ],
  ])('%s %s on 1.34', async (apiVersion, kind, expected) => {
    expect(await findings([object(apiVersion, kind)])).toEqual([expected]);
  });

  test("--kubernetes-version wins over the cluster's own, and so tries an upgrade", async () => {
    const on = (kubernetesVersion?: string) =>
      findings(flowSchema('v1beta3'), { kubernetesVersion: '1.28' }, { kubernetesVersion });
    expect(await on()).toEqual([]);
    expect(await on('1.31')).toEqual([
      expect.stringMatching(/^warning: .*deprecated since Kubernetes 1.29, and 1.32 removes it/),
    ]);
    expect(await on('v1.32.1')).toEqual([expect.stringMatching(/^error: Kubernetes 1.32 removed/)]);
  });

  test('with no version, what every supported Kubernetes has removed is an error', async () => {
    expect(await findings(flowSchema('v1beta1'), {})).toEqual([expect.stringMatching(/^error: /)]);
    expect(await findings(flowSchema('v1beta3'), {})).toEqual([expect.stringMatching(/^warning: /)]);
  });
});

describe('fields', () => {
  const twice = (item: object) => [item, item];
  test.each([
    [
      'a StatefulSet with a strategy',
      workload({}, {}, { strategy: {} }, 'StatefulSet'),
      /^error: spec.strategy: unknown field/,
    ],
    [
      'a misspelt field',
      workload({}, { agrs: [] }),
      /^error: .*containers\[0\].agrs: unknown field.*did you mean "args"/s,
    ],
    [
      'a number for a string',
      workload({}, { env: [{ name: 'A', value: 1 }] }),
      /^error: .*value: must be a string.*quotes/s,
    ],
    [
      'a bad quantity',
      workload({}, { resources: { limits: { memory: '1GB', cpu: 1 } } }),
      /^error: .*memory: must be a quantity/,
    ],
    ['a bad choice', workload({}, { imagePullPolicy: 'always' }), /^error: .*one of Always, IfNotPresent, Never$/],
    [
      'a variable given twice',
      workload({}, { env: twice({ name: 'A' }) }),
      /^error: .*env: items 0 and 1 have the same name/,
    ],
    [
      'a port given twice, once with the default protocol',
      object('v1', 'Service', {
        spec: { ports: [{ port: 53 }, { port: 53, protocol: 'UDP' }, { port: 53, protocol: 'TCP' }] },
      }),
      /^error: spec.ports: items 0 and 2 have the same port and protocol/,
    ],
    [
      'a ConfigMap of 1.2 MB',
      object('v1', 'ConfigMap', { data: { a: 'x'.repeat(1_200_000) } }),
      /^error: data: holds 1172 KiB.*at most 1024/,
    ],
  ])('%s', async (_, given, expected) => {
    expect(await findings([given])).toEqual([expect.stringMatching(expected)]);
  });

  test('on a Kubernetes newer than the schemas, an unknown field only warns', async () => {
    expect(await findings([workload({ future: true })], { kubernetesVersion: `1.${SCHEMAS_MINOR + 1}` })).toEqual([
      expect.stringMatching(/^warning: .*future: unknown field up to/),
    ]);
  });

  test('SCHEMAS_MINOR is raised with the package', () => {
    const { version } = JSON.parse(readFileSync('node_modules/kubernetes-models/package.json', 'utf8'));
    expect([version, SCHEMAS_MINOR]).toEqual(['5.1.0', 36]);
  });

  test('a custom resource is held to its CRD, and no message shows a value', async () => {
    const properties = {
      groups: { type: 'array' },
      for: { type: 'string', pattern: '^\\d+m$' },
      size: { type: 'integer' },
    };
    const rules = crd(
      'example.com',
      'Rule',
      { type: 'object', required: ['groups'], properties },
      { deprecated: true },
    );
    const found = await findings([
      rules,
      object('example.com/v1', 'Rule', { spec: { gruops: [], for: 'CANARY', size: null } }),
    ]);
    expect(found).toEqual([
      'warning: its CRD marks example.com/v1 as deprecated',
      'error: spec.for: must match ^\\d+m$',
      'error: spec.gruops: unknown field\n  fix: did you mean "groups"?',
      'error: spec.size: is null, and must be a whole number\n  fix: leave the field out',
      'error: spec.groups: is required',
    ]);
  });
});

describe('references', () => {
  const priorityClass = {
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    metadata: { name: 'high' },
    value: 1,
  };
  const user = workload({ priorityClassName: 'high' });

  test('a PriorityClass must be made, built in or declared', async () => {
    expect(await findings([user])).toEqual([
      expect.stringMatching(/^warning: .*nothing in the tree makes PriorityClass high/),
    ]);
    expect(await findings([user, priorityClass])).toEqual([]);
    expect(await findings([workload({ priorityClassName: 'system-node-critical' })])).toEqual([]);
    expect(
      await findings([user], {}, {}, (unit) => unit.makesAtRunTime({ kind: 'PriorityClass', name: 'high' })),
    ).toEqual([]);
  });

  test('a PriorityClass that waits for its user is a deadlock', async () => {
    const add = (unit: Unit) => void new Unit(unit.node.scope!, 'classes', { dependsOn: ['app'] }).add(priorityClass);
    expect(await findings([user], {}, {}, add)).toEqual([expect.stringMatching(/^error: .*which waits for this one/)]);
  });

  const selector = { name: 'login', key: 'key' };
  test.each([
    [
      'monitoring.coreos.com/v1alpha1',
      'AlertmanagerConfig',
      { receivers: [{ pagerdutyConfigs: [{ routingKey: selector }] }] },
      'error',
    ],
    [
      'monitoring.coreos.com/v1alpha1',
      'AlertmanagerConfig',
      { receivers: [{ emailConfigs: [{ authPassword: selector }] }] },
      'error',
    ],
    [
      'gateway.networking.k8s.io/v1',
      'Gateway',
      { listeners: [{ tls: { certificateRefs: [{ name: 'login' }] } }] },
      'error',
    ],
    ['example.org/v1', 'Database', { superuserSecret: { name: 'login' } }, 'warning'],
    ['example.org/v1', 'Database', { auth: { secretName: 'login' } }, 'warning'],
  ])('%s %s names a Secret: %j', async (apiVersion, kind, spec, severity) => {
    expect(await findings([object(apiVersion, kind, { spec })])).toEqual([
      expect.stringMatching(new RegExp(`^${severity}: .*Secret default/login is neither made nor listed`)),
    ]);
  });

  test('a ConfigMap key is no Secret, and a text under "secret" is not shown', async () => {
    const monitor = object('monitoring.coreos.com/v1', 'ServiceMonitor', {
      spec: { tlsConfig: { ca: { configMap: selector } } },
    });
    expect(
      await findings([monitor, object('example.org/v1', 'Database', { spec: { clientSecret: 'CANARY' } })]),
    ).toEqual([]);
  });
});
