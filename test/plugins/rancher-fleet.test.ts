import { Chart, Testing } from 'cdk8s';
import { parse } from 'yaml';
import { RancherFleetPlugin, type RancherFleetPluginProps } from '../../lib';
import { credentialPaths } from '../../lib/base/credentials';
import { synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';

const synth = (rancherFleet: RancherFleetPluginProps) => synthCluster({ plugins: { rancherFleet } });
const REPO = { name: 'apps', repo: 'https://git.example.com/apps.git', targets: [{ clusterSelector: {} }] };
const AGENT = { apiServerURL: 'https://fleet.example.com', tokenName: 'edge' };

test('the controller waits for its CRDs, and a GitRepo for the controller; all three stay running when they are removed', () => {
  const cluster = synth({ gitRepos: [REPO], clusters: [{ name: 'edge', kubeConfigSecret: 'edge-kubeconfig' }] });
  expect(cluster.unit('rancher-fleet').dependsOn).toContain('rancher-fleet-crds');
  expect(cluster.unit('rancher-fleet-config').dependsOn).toContain('rancher-fleet');
  expect(cluster.inventory.units.filter(({ kept }) => kept).map(({ name }) => name)).toEqual([
    'namespaces',
    'rancher-fleet-crds',
    'rancher-fleet',
    'rancher-fleet-config',
  ]);
  expect(cluster.find('GitRepo', 'apps').spec).toEqual({
    repo: REPO.repo,
    branch: 'main',
    targets: [{ clusterSelector: {} }],
  });
  expect(cluster.inventory.secrets).toMatchObject([
    { namespace: 'fleet-default', name: 'edge-kubeconfig', keys: ['value'] },
  ]);
});

test("a GitRepo's logins are listed, and the namespace of a kubeconfig that lies elsewhere is left alone", () => {
  const logins = { clientSecretName: 'git', helmSecretName: 'charts', helmRepoURLRegex: 'https://charts.example.com/' };
  const cluster = synth({
    gitRepos: [{ ...REPO, ...logins, namespace: 'team' }],
    clusters: [{ name: 'edge', kubeConfigSecret: 'edge', kubeConfigSecretNamespace: 'capi' }],
  });
  expect(cluster.all('Namespace').map(({ metadata }) => metadata.name)).not.toContain('capi');
  expect(cluster.inventory.secrets.map(({ namespace, name }) => `${namespace}/${name}`).sort()).toEqual([
    'team/charts',
    'team/git',
  ]);
});

test("the name of the first repository's Secret is no secret", () => {
  const cluster = synth({ config: { bootstrap: { repo: REPO.repo, secret: 'first-login' } } });
  expect(cluster.all('HelmRelease').map(({ spec }: any) => spec.values?.bootstrap?.secret)).toContain('first-login');
});

test('in any other data that key is still masked as a credential', () => {
  expect(credentialPaths({ bootstrap: { secret: 'hunter2' } })).toEqual([['bootstrap', 'secret']]);
});

test('inside Rancher it sets the one key, as text, and makes none of what Rancher owns', () => {
  const cluster = synth({ type: 'rancher', workers: { gitrepo: 200 }, priorityClassName: 'high', gitRepos: [REPO] });
  const { data, metadata }: any = cluster.find('ConfigMap', 'rancher-config', 'cattle-system');
  expect(Object.keys(data)).toEqual(['fleet']);
  expect(parse(data.fleet)).toEqual({
    controller: { reconciler: { workers: { gitrepo: '200' } } },
    priorityClassName: 'high',
  });
  expect(metadata.annotations).toEqual({
    'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    'kustomize.toolkit.fluxcd.io/ssa': 'Merge',
  });
  expect(cluster.objects.map(({ kind }) => kind)).toEqual(['ConfigMap', 'GitRepo']);
});

test("each cluster's agent settings are on its Cluster", () => {
  const agent = {
    agentTolerations: [{ key: 'edge', operator: 'Exists' as const }],
    agentAffinity: {},
    agentResources: { limits: { memory: '256Mi' } },
  };
  const { metadata, spec } = synth({ clusters: [{ name: 'edge', managedAgent: false, ...agent }] }).find(
    'Cluster',
    'edge',
  );
  expect(spec).toEqual(agent);
  expect(metadata.labels).toMatchObject({ 'fleet.cattle.io/non-managed-agent': 'true' });
});

test('the variables that Fleet no longer reads are set, with a warning', () => {
  const cluster = synth({ env: { clusterEnqueueDelay: '30s', cpuPprofPeriod: '1m' } });
  expect(cluster.values('fleet')).toEqual({
    ...synth({}).values('fleet'),
    clusterEnqueueDelay: '30s',
    extraEnv: [{ name: 'FLEET_CPU_PPROF_PERIOD', value: '1m' }],
  });
  expect(cluster.warnings.map(({ message }) => message)).toEqual([
    'is set, but no Fleet after 0.6 reads it',
    'is set, but no Fleet after 0.10 reads it',
  ]);
});

test("an agent's token stays out of the tree", () => {
  const cluster = synth({ type: 'agent', agent: { ...AGENT, token: 'canary-token' } });
  expect([...cluster.files.values()].join()).not.toContain('canary-token');
  expect(cluster.inventory.secrets).toMatchObject([{ name: 'fleet-registration', keys: ['token'] }]);
});

test.each<[RancherFleetPluginProps, RegExp]>([
  [{ shards: [{ id: 'east' }], gitRepos: [{ ...REPO, shard: 'eats' }] }, /gitRepos\[0\].shard: is no shard.*\n.*east/],
  [{ gitRepos: [{ ...REPO, shard: '' }] }, /gitRepos\[0\].shard: must be a name/],
  [{ shards: [{ id: 'a' }, { id: 'a' }] }, /shards\[1\].id: is the id of an earlier shard/],
  [{ type: 'rancher', shards: [{ id: 'a', nodeSelector: { big: 'true' } }] }, /nodeSelector.big: would not stay text/],
  [{ type: 'rancher', chart: { version: '0.15.0' } }, /Rancher chooses its Fleet/],
  [{ config: { gitClientTimeout: '1d' } }, /gitClientTimeout: must be a duration/],
  [{ config: { bootstrap: { branch: 'a", "x": "b' } } }, /bootstrap.branch/],
  [{ workers: { bundle: 0 } }, /workers.bundle/],
  [{ gitRepos: [{ ...REPO, targets: [] }] }, /gitRepos\[0\].targets/],
  [{ gitRepos: [{ ...REPO, helmSecretName: 'charts' }] }, /is sent to no repository/],
  [{ gitRepos: [{ ...REPO, repo: 'https://me:pw@git.example.com/a' }] }, /holds a login/],
  [{ clusters: [{ name: 'a', agentResources: { requests: { cpu: '2' }, limits: { cpu: '1' } } }] }, /above the limit/],
  [{ type: 'agent' }, /agent: is missing/],
  [{ type: 'agent', agent: AGENT, shards: [] }, /shards: is for the controller/],
  [{ type: 'agent', agent: { ...AGENT, values: { token: 'x' } } }, /values.token: is a secret/],
  [{ agent: AGENT }, /is for the type 'agent'/],
])('%j is refused', (props, message) => {
  expect(refusal(() => synth(props))).toMatch(message);
});

test('it works alone in a stock chart', () => {
  const chart = new Chart(Testing.app(), 'fleet');
  new RancherFleetPlugin(chart, 'fleet');
  const releases = Testing.synth(chart).filter(({ kind }) => kind === 'HelmRelease');
  expect(releases.map(({ metadata }) => metadata.name)).toEqual(['fleet-crd', 'fleet']);
});
