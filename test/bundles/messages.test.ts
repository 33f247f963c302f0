import { join } from 'node:path';
import { toYamlDocuments } from '../../lib/base/yaml/writer';
import {
  A_AND_B,
  bundlesOf,
  CHART,
  configMap,
  fleetObject,
  gitRepo,
  namesOf,
  savedObjects,
  synthBundle,
  synthFolder,
  treeWith,
  warningsOf,
} from '../support/bundles';
import { flotilla, refusal } from '../support/output';

async function synth(files: Record<string, string | object>, ...others: string[]) {
  const inputs = others.length > 0 ? others : [savedObjects([...A_AND_B, gitRepo({ paths: ['apps'] })])];
  const { stderr } = await flotilla('synth', treeWith(files), ...inputs, '--out', join(treeWith({}), 'dist'));
  return stderr.split('\n').filter((line) => /^\w/.test(line));
}
const WAITING = {
  'apps/one/fleet.yaml': { dependsOn: [{ name: 'infra-apps-base' }] },
  'apps/one/a.yaml': configMap('one'),
  'apps/two/fleet.yaml': { dependsOn: [{ selector: { matchLabels: { role: 'base' } } }] },
  'apps/two/a.yaml': configMap('two'),
};

test.each([
  ['its fleet.yaml', { labels: { role: 'base' }, helm: { values: [] } }],
  ['its content', { labels: { role: 'base' }, helm: { chart: 'absent' } }],
])('a bundle that is refused for %s is one error, whatever waits for it', async (_, base) => {
  expect(await synth({ ...WAITING, 'apps/base/fleet.yaml': base })).toEqual([
    expect.stringMatching(/^error.*apps\/base/),
  ]);
});

test('the only bundle being refused is one error', async () => {
  const { stderr } = await flotilla('synth', treeWith({ 'a/fleet.yaml': { helm: { values: [] } } }), '--check');
  expect(stderr.match(/^error/gm)).toHaveLength(1);
});

test("what lies outside every GitRepo's paths, or what git ignores, is not read", async () => {
  const template = 'apiVersion: fleet.cattle.io/v1alpha1\nkind: ClusterGroup\n{{- if .Values.x }}\nmetadata: {}\n';
  const files = { 'apps/a/fleet.yaml': '', 'apps/a/a.yaml': configMap('a'), 'other/templates/group.yaml': template };
  expect(await synth({ ...files, '.gitignore': 'scratch', 'apps/scratch/fleet.yaml': ':' })).toEqual([]);
});

test('a GitRepo in two files names both', async () => {
  const [first, second] = [savedObjects([...A_AND_B, gitRepo()]), savedObjects([gitRepo()])];
  const lines = await synth({ 'a.yaml': configMap('a') }, first, second);
  expect(lines).toEqual([expect.stringMatching(new RegExp(`^error: ${second}:.*GitRepo infra is also in ${first}:`))]);
});

test('an object in two files names both, and is written once if they are equal', () => {
  const both = /b.yaml: has ConfigMap same, and so has \S+a.yaml/;
  const cluster = synthBundle({}, { 'a.yaml': configMap('same'), 'b.yaml': configMap('same') });
  expect([namesOf(cluster), warningsOf(cluster)]).toEqual([['same'], expect.stringMatching(both)]);
  expect(
    refusal(() => synthBundle({}, { 'a.yaml': configMap('same'), 'b.yaml': configMap('same', { a: '1' }) })),
  ).toMatch(both);
});

test('a Kurator member that is listed twice is named, with both places', async () => {
  const fleet = {
    ...fleetObject('Fleet', 'f', { clusters: [{ name: 'edge' }, { name: 'edge' }] }),
    apiVersion: 'fleet.kurator.dev/v1alpha1',
  };
  const { stderr } = await flotilla(
    'synth',
    join(treeWith({ 'f.yaml': toYamlDocuments([fleet]) }), 'f.yaml'),
    '--check',
  );
  expect(stderr).toMatch(
    /^error: .*clusters\[1\].name: names the member edge, and so does spec.clusters\[0\].name \(\S+\)\n.*\n$/,
  );
});

test("a release's options on bundles of manifests are one notice, which says to keep them", async () => {
  const files = ['one', 'two'].flatMap((name) => [
    [`apps/${name}/fleet.yaml`, { helm: { releaseName: name, force: name === 'one' } }],
    [`apps/${name}/a.yaml`, configMap(name)],
  ]);
  const { stderr } = await flotilla(
    'synth',
    treeWith(Object.fromEntries(files)),
    savedObjects(A_AND_B),
    '--strict',
    '--out',
    join(treeWith({}), 'dist'),
  );
  expect(stderr).toMatch(/^advisory: .*helm.releaseName.*\n {2}fix: leave them in place.*\n$/);
});

test('advice that would change what Fleet runs says so', async () => {
  const { warnings } = await synthFolder({ 'fleet.yaml': { targetNamespace: 'web' }, 'a.yaml': configMap('a') });
  expect(warnings).toMatch(/did you mean "namespace".*not while Rancher Fleet deploys this file/);
});

test('a dependsOn entry with no name or selector is skipped, with a warning', () => {
  const cluster = synthBundle({ helm: CHART, dependsOn: [{}] });
  expect([bundlesOf(cluster), warningsOf(cluster)]).toEqual([
    ['shop'],
    expect.stringContaining('dependsOn[0]: has no name or selector'),
  ]);
});

test('Rancher Fleet is left to wait for a bundle of another GitRepo', async () => {
  const files = { 'shop/fleet.yaml': { dependsOn: [{ name: 'other-base' }] }, 'shop/a.yaml': configMap('a') };
  const { documents, warnings } = await synthFolder(files, A_AND_B, { delivery: 'rancher-fleet' });
  expect(documents('bundles/bundle-shop/fleet.yaml')[0].dependsOn).toContainEqual({ name: 'other-base' });
  expect(warnings).toContain('means no bundle of this tree');
});

test.each([
  ['git::https://git.example.com/a.git?ref=v1//charts/shop', 'write https://git.example.com/a.git//charts/shop?ref=v1'],
  ['git::https://git.example.com/a.git?ref=~1.2', 'which no branch, tag or commit can be'],
  ['git::https://git.example.com/a.git?ref=a..b', 'which no branch, tag or commit can be'],
])('the ref of %s is refused', (chart, message) => {
  expect(refusal(() => synthBundle({ helm: { chart } }))).toContain(message);
});

test('a Job that would delete itself stays, so that Flux runs it once', async () => {
  const job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'once' },
    spec: { ttlSecondsAfterFinished: 0, backoffLimit: 1 },
  };
  const cluster = synthBundle({}, { 'job.yaml': job });
  expect([cluster.find('Job', 'once').spec, warningsOf(cluster)]).toEqual([
    { backoffLimit: 1 },
    expect.stringContaining('runs once'),
  ]);
  const { clusters } = await synthFolder({ 'job.yaml': job }, A_AND_B, { delivery: 'rancher-fleet' });
  expect(clusters.a.find('Job', 'once').spec).toEqual(job.spec);
});

describe("the cacerts of a chart repository's Secret", () => {
  const pem = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
  const login = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'login' },
    data: { cacerts: btoa(pem) },
    stringData: { password: 'hunter2' },
  };
  const objects = [...A_AND_B, gitRepo({ helmSecretName: 'login', helmRepoURLRegex: '.*' })];

  test('is trusted by Flux, and the password is not read', async () => {
    const { clusters, files } = await synthFolder({ 'fleet.yaml': { helm: CHART } }, [...objects, login]);
    const { certSecretRef, secretRef }: any = clusters.a.all('HelmRepository')[0].spec;
    expect([secretRef, clusters.a.find('Secret', certSecretRef.name).stringData]).toEqual([
      { name: 'login' },
      { 'ca.crt': pem },
    ]);
    expect(JSON.stringify([files, clusters.a.model.literalSecrets])).not.toContain('hunter2');
  });

  test('is asked for where the Secret is not among the inputs', async () => {
    const { clusters } = await synthFolder({ 'fleet.yaml': { helm: CHART } }, objects);
    expect(JSON.stringify(clusters.a.diagnostics)).toContain('does not read the key cacerts of Secret login');
  });
});

describe('delivered by Rancher Fleet, a bundle may have', () => {
  const delivered = (files: Record<string, object>) => synthFolder(files, A_AND_B, { delivery: 'rancher-fleet' });

  test('a chart with a space in the name of a file, beside which Fleet can run no kustomization', async () => {
    const chart = (kind: string) => ({
      'shop/fleet.yaml': {},
      'shop/Chart.yaml': { apiVersion: 'v2', name: 'shop', version: '1.0.0' },
      'shop/files/my board.json': {},
      'shop/templates/a.yaml': { ...configMap('a'), kind },
    });
    expect(Object.keys((await delivered(chart('ConfigMap'))).files).join()).toMatch(/^(?!.*kustomization).*my board/);
    await expect(delivered(chart('PersistentVolumeClaim'))).rejects.toThrow(
      'protection of data, for a chart with the file',
    );
  });

  test('namespace labels that differ by cluster', async () => {
    const fields = {
      defaultNamespace: 'web',
      helm: CHART,
      targetCustomizations: [{ clusterName: 'a', namespaceLabels: { tier: 'gold' } }],
    };
    const { clusters } = await delivered({ 'shop/fleet.yaml': fields });
    expect(['a', 'b'].map((name) => clusters[name].find('Namespace', 'web').metadata.labels?.tier)).toEqual([
      'gold',
      undefined,
    ]);
  });

  test("objects for a Flux of the user's, which stay objects", async () => {
    const metadata = { name: 'app', namespace: 'default' };
    const spec = {
      chart: { spec: { chart: 'app', version: '1.0.0', sourceRef: { kind: 'HelmRepository', name: 'app' } } },
    };
    const { files } = await delivered({
      'shop/fleet.yaml': {},
      'shop/release.yaml': { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata, spec },
      'shop/source.yaml': {
        apiVersion: 'source.toolkit.fluxcd.io/v1',
        kind: 'HelmRepository',
        metadata,
        spec: { url: CHART.repo },
      },
    });
    expect(Object.keys(files).flatMap((path) => /^bundles\/bundle-shop\/(helm\w+)/.exec(path)?.[1] ?? [])).toEqual([
      'helmrelease',
      'helmrepository',
    ]);
  });
});
