import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { toYaml, toYamlDocuments } from '../../lib/base/yaml/writer';
import { synthCluster } from '../../lib/testing';
import { chartsOf, conforms, needs, render, tempFolder } from './support';

const GATEKEEPER = {
  type: 'gatekeeper',
  gatekeeper: { enforcementAction: 'deny', installDefaultPolicies: true },
} as const;
const KYVERNO = {
  type: 'kyverno',
  kyverno: { validationFailureAction: 'Enforce', installDefaultPolicies: true },
} as const;

conforms('Gatekeeper', { modules: { policy: GATEKEEPER } });
conforms('Kyverno', { modules: { policy: KYVERNO } });

const probe = { tcpSocket: { port: 80 } };
const secure = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };

/** A pod that keeps every rule, but for what is laid over its container and its spec. */
function pod(container: object = {}, spec: object = {}, namespace = 'shop'): any {
  const good = {
    name: 'web',
    image: 'registry.example.com:5000/web:1.2',
    livenessProbe: probe,
    readinessProbe: probe,
    resources: { limits: { cpu: '1', memory: '64Mi' } },
    securityContext: secure,
  };
  const whole = {
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [{ ...good, ...container }],
    ...spec,
  };
  return JSON.parse(
    JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web', namespace }, spec: whole }),
  );
}

function deployment(container: object = {}): any {
  const labels = { app: 'web' };
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod(container).spec } };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', namespace: 'shop' }, spec };
}

function ingress(name: string, host: string, path = '/'): any {
  const backend = { service: { name, port: { number: 80 } } };
  const spec = { rules: [{ host, http: { paths: [{ path, pathType: 'Prefix', backend }] } }] };
  return { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name, namespace: 'shop' }, spec };
}

const service = (name: string, app: string) => ({
  kind: 'Service',
  metadata: { name, namespace: 'shop' },
  spec: { selector: { app } },
});
const TAKEN = ingress('first', 'shop.example.com');
const NO_PROBES = { livenessProbe: undefined, readinessProbe: undefined };
const CHALLENGE = ingress('solver', 'shop.example.com', '/.well-known/acme-challenge/x');

needs({ programs: ['opa'] }).describe('our Rego, run by opa', () => {
  const templates = synthCluster({ modules: { policy: GATEKEEPER } }).all('ConstraintTemplate') as any[];
  const inventory = {
    namespace: {
      shop: {
        'networking.k8s.io/v1': { Ingress: { first: TAKEN } },
        v1: { Service: { first: service('first', 'web') } },
      },
    },
  };
  const folder = tempFolder([
    ...templates.map(({ metadata, spec }) => [`${metadata.name}.rego`, spec.targets[0].code[0].source.rego] as const),
    ['data.json', JSON.stringify({ inventory })],
  ]);
  const violations = (kinds: string[], review: object): string[] => {
    const query = `[v.msg | some kind in ${JSON.stringify(kinds)}; some v in data[kind].violation]`;
    const input = JSON.stringify({ review: { operation: 'CREATE', ...review } });
    return JSON.parse(
      execFileSync('opa', ['eval', '-f', 'raw', '-d', folder, '-I', query], { input, encoding: 'utf8' }),
    );
  };
  const POD_RULES = ['securitycontrols', 'k8slivenessprobe', 'k8sreadinessprobe'];
  const cronJob = (container: object) => ({
    kind: 'CronJob',
    spec: { jobTemplate: { spec: { template: pod(container, { restartPolicy: 'Never' }) } } },
  });

  test.each([
    ['a good pod', pod()],
    ['a good Deployment', deployment()],
    ['an image by digest', pod({ image: 'web@sha256:abc' })],
    ['a user other than root', pod({}, { securityContext: { runAsUser: 1000 } })],
    ['a job with no probes', cronJob(NO_PROBES)],
  ])('lets %s pass', (_, object) => expect(violations(POD_RULES, { object })).toEqual([]));

  test.each([
    ['other than latest', pod({ image: 'web:latest' })],
    ['other than latest', pod({ image: 'registry.example.com:5000/web' })],
    ['other than latest', deployment({ image: 'web' })],
    ['other than latest', cronJob({ image: 'web' })],
    ['other than latest', pod({}, { initContainers: pod({ image: 'web' }).spec.containers })],
    ['no CPU limit', pod({ resources: { limits: { memory: '1Gi' } } })],
    ['no memory limit', pod({ resources: { limits: { cpu: '1' } } })],
    ['allowPrivilegeEscalation', pod({ securityContext: undefined })],
    ['allowPrivilegeEscalation', pod({ securityContext: { allowPrivilegeEscalation: true } })],
    ['runAsNonRoot', pod({}, { securityContext: undefined })],
    ['runAsNonRoot', pod({ securityContext: { ...secure, runAsUser: 0 } })],
    ['runAsNonRoot', pod({ securityContext: { ...secure, runAsNonRoot: false } })],
    ['no livenessProbe', pod({ livenessProbe: undefined })],
    ['no readinessProbe', deployment({ readinessProbe: undefined })],
  ])('refuses with "%s" (%#)', (says, object) => {
    expect(violations(POD_RULES, { object })).toEqual([expect.stringContaining(says)]);
  });

  test('leaves a running pod alone, but not an update of its Deployment', () => {
    expect(violations(POD_RULES, { operation: 'UPDATE', object: pod({ image: 'web' }) })).toEqual([]);
    expect(violations(POD_RULES, { operation: 'UPDATE', object: deployment({ image: 'web' }) })).toHaveLength(1);
  });

  test.each([
    ['k8suniqueingresshost', ingress('second', 'shop.example.com', '/other'), 1],
    ['k8suniqueingresshost', ingress('second', 'blog.example.com'), 0],
    ['k8suniqueingresshost', TAKEN, 0],
    ['k8suniqueingresshost', CHALLENGE, 0],
    ['k8suniqueserviceselector', service('second', 'web'), 1],
    ['k8suniqueserviceselector', service('second', 'blog'), 0],
    ['k8suniqueserviceselector', service('first', 'web'), 0],
  ])('%s judges by the objects that exist (%#)', (kind, object, count) => {
    expect(violations([kind], { object })).toHaveLength(count);
  });

  test.each([
    [{}, 1],
    [{ 'opa.sighup.io/indelible-ns': 'no' }, 0],
  ])('deleting a namespace with the annotations %j has %i violations', (annotations, count) => {
    const oldObject = { kind: 'Namespace', metadata: { annotations } };
    expect(violations(['k8sprotectednamespace'], { operation: 'DELETE', oldObject })).toHaveLength(count);
  });
});

/** The policies that an object fails, by the real kyverno. */
function failed(policies: any[], object: any): string[] {
  const context = {
    apiVersion: 'cli.kyverno.io/v1alpha1',
    kind: 'Context',
    metadata: { name: 'context' },
    spec: { resources: [TAKEN] },
  };
  const folder = tempFolder([
    // To an API server no namespace means all, but the program's stand-in for one takes it as a name.
    ['policies.yaml', toYamlDocuments(policies).replace("'ingresses', '')", "'ingresses', 'shop')")],
    ['object.yaml', toYaml(object)],
    ['context.yaml', toYaml(context)],
  ]);
  const args = [
    'apply',
    'policies.yaml',
    '--resource',
    'object.yaml',
    '--context-file',
    'context.yaml',
    '--policy-report',
    '--output-format',
    'json',
  ];
  const { status, stdout, stderr } = spawnSync('kyverno', args, {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, KUBECONFIG: join(folder, 'none') },
  });
  // Where no rule applies there is no report.
  if (status === 0 && !stdout.includes('{')) return [];
  if (!stdout.includes('{')) throw new Error(stdout + stderr);
  const { results = [] } = JSON.parse(stdout.slice(stdout.indexOf('{')));
  expect(results.filter(({ result }: any) => result === 'error')).toEqual([]);
  return [
    ...new Set<string>(results.filter(({ result }: any) => result === 'fail').map(({ policy }: any) => policy)),
  ].sort();
}

const policiesOf = (objects: any[]) => objects.filter(({ kind }) => /^(Validating|Cluster)Policy$/.test(kind));
const HOST_PATH = { volumes: [{ name: 'root', hostPath: { path: '/' } }] };
const withKyverno = synthCluster({ modules: { policy: KYVERNO } });

needs({ programs: ['kyverno'], charts: chartsOf(withKyverno) }).describe('the default policies, run by kyverno', () => {
  let policies: any[];
  beforeAll(async () => {
    policies = policiesOf((await render(withKyverno)).objects);
  });

  test('are thirteen, and all refuse', () => {
    expect(policies.map(({ spec }) => spec.validationActions)).toEqual(Array(13).fill(['Deny']));
  });

  test.each([
    [[], pod()],
    [[], deployment()],
    [[], pod(NO_PROBES, { restartPolicy: 'OnFailure' })],
    [[], pod({ image: 'web', ...NO_PROBES }, HOST_PATH, 'flux-system')],
    [[], TAKEN],
    [[], CHALLENGE],
    [['disallow-latest-tag'], pod({ image: 'registry.example.com:5000/web' })],
    [['disallow-latest-tag'], deployment({ image: 'web:latest' })],
    [['require-pod-probes'], pod(NO_PROBES)],
    [['unique-ingress-host-and-path'], ingress('second', 'shop.example.com')],
    [['disallow-host-path', 'require-run-as-nonroot'], pod({}, { ...HOST_PATH, securityContext: undefined })],
  ])('fail %j (%#)', (expected, object) => expect(failed(policies, object)).toEqual(expected));
});

describe.each(['3.0.0', '3.9.0'])("the plugin's Pod Security policies of chart %s", (version) => {
  const cluster = synthCluster({
    plugins: {
      policy: { kyverno: { chart: { version }, podSecurity: {} } },
      flagger: { trafficRoutingProvider: 'istio' },
    },
  });
  needs({ programs: ['kyverno'], charts: chartsOf(cluster) }).test("judge users' pods, and not ours", async () => {
    const policies = policiesOf((await render(cluster)).objects);
    expect(failed(policies, pod())).toEqual([]);
    expect(failed(policies, pod({}, HOST_PATH))).toEqual(['disallow-host-path']);
    expect(failed(policies, pod({}, HOST_PATH, 'istio-system'))).toEqual([]);
  });
});
