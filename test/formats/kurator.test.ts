import { join } from 'node:path';
import { filesIn, folderWith } from '../support/folders';
import { flotilla } from '../support/output';

const fleet = (
  plugin: string,
  name = 'east',
  clusters = '[{name: a}, {name: b}]',
) => `apiVersion: fleet.kurator.dev/v1alpha1
kind: Fleet
metadata: {name: ${name}, namespace: ops}
spec:
  clusters: ${clusters}
  plugin:
    ${plugin}
`;

const attached = (secret: string) => `apiVersion: cluster.kurator.dev/v1alpha1
kind: AttachedCluster
metadata: {name: a, namespace: ops}
spec: {kubeconfig: {name: ${secret}}}
`;

const FURYCTL = `apiVersion: kfd.sighup.io/v1alpha2
kind: KFDDistribution
metadata: {name: a}
spec:
  distributionVersion: v1.31.0
  distribution:
    modules:
      ingress: {baseDomain: example.com, nginx: {type: none, tls: {provider: none}}}
      logging: {type: none}
      monitoring: {type: none}
      tracing: {type: none}
      policy: {type: none}
      dr: {type: on-premises, velero: {}}
`;

const POLICY = 'policy: {kyverno: {}}';
const BACKUP = 'backup: {storage: {secretName: keys, location: {bucket: b, provider: aws}}}';

async function synth(texts: string[], ...flags: string[]) {
  const folder = folderWith({
    'dist/.keep': '',
    ...Object.fromEntries(texts.map((text, index) => [`${index}.yaml`, text])),
  });
  const paths = texts.map((_, index) => join(folder, `${index}.yaml`));
  const result = await flotilla('synth', ...paths, '--out', join(folder, 'dist'), ...flags);
  const files = filesIn(join(folder, 'dist'));
  const inventory = (cluster: string) => JSON.parse(files[`${cluster}/inventory.json`]);
  return {
    ...result,
    files,
    inventory,
    releases: (cluster: string) =>
      inventory(cluster)
        .releases.map(({ name }: any) => name)
        .sort(),
  };
}

test("the hub's parts go into the Fleet's namespace, on the cluster that --hub names", async () => {
  const { inventory } = await synth([fleet('grafana: {}')], '--hub', 'b');
  expect(inventory('b').releases).toMatchObject([{ name: 'grafana', namespace: 'ops' }]);
  expect(inventory('a').releases).toEqual([]);
});

test('an AttachedCluster names the kubeconfig, and a member without one gets a warning', async () => {
  const { inventory, stderr } = await synth([fleet(POLICY), attached('access')], '--drive-from-hub');
  expect(inventory('hub').secrets).toMatchObject([
    { namespace: 'ops', name: 'access', keys: ['value'] },
    { namespace: 'ops', name: 'b-kubeconfig' },
  ]);
  expect(stderr).toMatch(/warning: .*0\.yaml:5: spec\.clusters\[1\]\.name: has no AttachedCluster/);
});

test('two Fleets may give a member different plugins, but not the same', async () => {
  expect((await synth([fleet(POLICY), fleet(BACKUP, 'west')])).releases('a')).toEqual(['kyverno', 'velero']);
  expect(await synth([fleet(POLICY), fleet(POLICY, 'west', '[{name: a}]')])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /cluster a: .*1\.yaml:7: spec\.plugin\.policy: is given to this cluster by .*0\.yaml:7/,
    ),
  });
});

test('a furyctl file and a Fleet join by cluster name, and two owners of Velero are named by file', async () => {
  expect((await synth([FURYCTL, fleet(POLICY)])).releases('a')).toEqual(expect.arrayContaining(['kyverno', 'velero']));
  expect((await synth([FURYCTL, fleet(BACKUP)])).stderr).toMatch(
    /1\.yaml:7: spec\.plugin\.backup: .*modules\.dr \(.*0\.yaml:13\)/,
  );
});

test('with no Fleet, a hub drives every cluster of the input', async () => {
  expect((await synth([FURYCTL], '--drive-from-hub')).inventory('hub').members).toEqual(['a']);
});

test('a name that is no DNS label is changed in the plugins too', async () => {
  const submariner =
    'submariner: {clusterCidrs: {a.eu: 10.1.0.0/16, b: 10.2.0.0/16}, serviceCidrs: {a.eu: 10.3.0.0/16, b: 10.4.0.0/16}}';
  const { releases, stderr } = await synth([fleet(submariner, 'east', '[{name: a.eu}, {name: b}]')]);
  expect(releases('a-eu')).toEqual(['sm-broker', 'sm-operator']);
  expect(stderr).toContain('is no DNS label');
});

test("the reference's spelling repo is read, with a warning", async () => {
  const { inventory, stderr } = await synth([
    fleet('flagger: {trafficRoutingProvider: nginx, config: {chart: {repo: "https://example.com"}}}'),
  ]);
  expect(inventory('a').releases).toContainEqual(
    expect.objectContaining({ name: 'nginx', repository: 'https://example.com' }),
  );
  expect(stderr).toContain('chart.repo: is read as repository');
});

test.each([
  [[fleet('metric: {}')], ':7: spec.plugin.metric.thanos: is required'],
  [[fleet('flagger: {trafficRoutingProvider: linkerd}')], 'istio'],
  [[fleet('flagger: {trafficRoutingProvider: istio, publicTestLoader: true}')], 'did you mean "publicTestloader"'],
  [[fleet('grafana:')], 'spec.plugin.grafana'],
  [[fleet(POLICY, 'east', '[{name: a}, {name: a}]')], 'names the member a, and so does'],
  [[fleet(POLICY), attached('one'), attached('two')], 'differs from that of an earlier AttachedCluster'],
])('bad input is refused and writes nothing (%#)', async (texts, says) => {
  expect(await synth(texts)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(says),
    files: { '.keep': '' },
  });
});

test('a file gives the same tree however it was saved', async () => {
  const clean = `${attached('access')}---\n${fleet(POLICY)}`;
  const anchored = clean.replace('[{name: a}, {name: b}]', '[&first {name: a}, {<<: *first, name: b}]');
  const saved = `\ufeff---\n#\ta comment\n${anchored}---\n`.replaceAll('\n', '\r\n');
  const [expected, actual] = [await synth([clean], '--drive-from-hub'), await synth([saved], '--drive-from-hub')];
  expect(actual.releases('hub')).toEqual(['kyverno-a', 'kyverno-b']);
  expect(actual.files).toEqual(expected.files);
});

test("a refused Fleet's cluster is not also called missing, and an unknown one is", async () => {
  const refused = await synth([fleet('grafana: yes')], '--cluster', 'a');
  expect(refused.stderr).toContain('spec.plugin.grafana');
  expect(refused.stderr).not.toContain('there is no cluster');
  expect((await synth([fleet(POLICY)], '--cluster', 'c')).stderr).toContain('there is no cluster "c"');
});
