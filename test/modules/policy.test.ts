import { Testing } from 'cdk8s';
import { type ClusterChartProps, PolicyModule, Release, Unit } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';

const gatekeeper = (more = {}) => ({
  type: 'gatekeeper' as const,
  gatekeeper: { enforcementAction: 'deny' as const, installDefaultPolicies: true, ...more },
});
const kyverno = (more = {}) => ({
  type: 'kyverno' as const,
  kyverno: { validationFailureAction: 'Enforce' as const, installDefaultPolicies: true, ...more },
});
const excluded = (cluster: any) => cluster.find('Config', 'config').spec.match[0].excludedNamespaces;
const atWebhook = (cluster: any) =>
  cluster.values('kyverno').config.webhooks.namespaceSelector.matchExpressions[0].values;

test("Gatekeeper's constraints wait for their templates, and those for the engine", () => {
  const cluster = synthCluster({ modules: { policy: gatekeeper({ enforcementAction: 'warn' }) } });
  expect(cluster.unit('gatekeeper-templates').dependsOn).toEqual(['gatekeeper']);
  expect(cluster.unit('gatekeeper-constraints').dependsOn).toEqual(['gatekeeper-config', 'gatekeeper-templates']);
  expect(cluster.unit('gatekeeper-constraints').objects.map(({ spec }: any) => spec.enforcementAction)).toEqual(
    Array(4).fill('warn'),
  );
});

test.each([
  ['Gatekeeper', gatekeeper, excluded],
  ['Kyverno', kyverno, atWebhook],
])(
  "%s exempts all that we install and what the user adds, with no default policies too, but not the user's charts",
  (_, engine, exempt) => {
    const modules: ClusterChartProps['modules'] = {
      policy: engine({ installDefaultPolicies: false, additionalExcludedNamespaces: ['legacy', 'kube-system'] }),
      networking: { type: 'calico' },
      tracing: { type: 'tempo' },
    };
    const cluster = synthCluster({ modules }, (chart) => {
      new Release(new Unit(chart, 'shop'), 'shop', {
        namespace: 'shop',
        chart: { repository: 'https://example.com', name: 'shop' },
      });
    });
    const own = modules.policy?.type === 'kyverno' ? 'kyverno' : 'gatekeeper-system';
    expect(exempt(cluster)).toEqual(
      expect.arrayContaining(['calico-system', 'flux-system', own, 'legacy', 'tigera-operator', 'tracing']),
    );
    expect(exempt(cluster).filter((name: string) => ['shop', 'kube-system'].includes(name))).toEqual(['kube-system']);
    expect(cluster.objects.filter(({ kind }) => /^(ConstraintTemplate|ValidatingPolicy)$/.test(kind))).toEqual([]);
  },
);

test("users' own workloads wait for the policies that judge them", () => {
  const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web', namespace: 'default' } };
  const cluster = synthCluster({ modules: { policy: kyverno() } }, (chart) => new Unit(chart, 'web').add(pod));
  expect(cluster.unit('web').dependsOn).toContain('kyverno-policies');
});

test('the block of the other engine is ignored', () => {
  const both = synthCluster({
    modules: { policy: { ...kyverno({ additionalExcludedNamespaces: ['x'] }), ...gatekeeper() } },
  });
  expect(both.files).toEqual(synthCluster({ modules: { policy: gatekeeper() } }).files);
});

test('an engine needs its block', () => {
  expect(refusal(() => synthCluster({ modules: { policy: { type: 'kyverno' } } }))).toContain(
    'modules.policy.kyverno: is required',
  );
});

test('a misspelt ingress key warns', () => {
  const cluster = synthCluster({ modules: { policy: { ...gatekeeper(), overrides: { ingresses: { gmp: {} } } } } });
  expect(cluster.warnings).toMatchObject([{ fix: 'did you mean "gpm"?' }]);
});

test('a stock chart can take one install step at a time', () => {
  const chart = Testing.chart();
  new PolicyModule(chart, 'policy', { ...gatekeeper(), units: ['gatekeeper-templates'] });
  expect(Testing.synth(chart).map(({ kind, metadata }) => `${kind} ${metadata.labels['flotilla/unit']}`)).toEqual(
    Array(6).fill('ConstraintTemplate gatekeeper-templates'),
  );
});
