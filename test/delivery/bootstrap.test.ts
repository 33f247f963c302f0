import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import { ClusterChart, type ClusterChartProps, Fleet, type FleetAppProps, Release, Unit } from '../../lib';
import { synthCluster, synthOne } from '../../lib/testing';
import { INFRA, ingress } from '../support/edge';
import { folderWith } from '../support/folders';
import { refusal } from '../support/output';

const CILIUM = { type: 'cilium', cilium: { podCidr: '10.20.0.0/16', maskSize: 24 } } as const;

const file = (cluster: any, name: string) => cluster.files.get(`${cluster.name}/bootstrap/${name}`);
const from = (props: FleetAppProps) => synthOne('test', (app) => new ClusterChart(app, 'test'), props);

/** The commands that install.sh runs, from another folder, each as its words. */
function commandsOf(cluster: any, helmVersion = 'v4.2.0+g3e5ed4b'): string[][] {
  const recorder = `#!/bin/sh
    if [ "$1" = version ]; then echo ${helmVersion}; else printf '%s\\t' "$(basename "$0")" "$@"; echo; fi`;
  const root = folderWith({ ...Object.fromEntries(cluster.files), 'bin/helm': recorder, 'bin/kubectl': recorder });
  for (const name of ['helm', 'kubectl']) chmodSync(join(root, 'bin', name), 0o755);
  const env = { PATH: `${root}/bin:${process.env.PATH}` };
  const output = execFileSync('sh', [`${cluster.name}/bootstrap/network/install.sh`], {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  return output
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd().split('\t'));
}

describe('the source', () => {
  test('is left to flux bootstrap by default', () => {
    const cluster = from({});
    expect(file(cluster, 'source.yaml')).toBeUndefined();
    expect(parse(file(cluster, 'root.yaml')).spec).toMatchObject({
      path: './dist/test/flux',
      sourceRef: { kind: 'GitRepository', name: 'flux-system' },
    });
  });

  test('is a branch of a git repository, with the login among the required Secrets', () => {
    const cluster = from({ gitUrl: 'https://git.example.com/fleet', gitBranch: 'live', sourceSecret: 'git' });
    expect(parse(file(cluster, 'source.yaml')).spec).toMatchObject({
      ref: { branch: 'live' },
      secretRef: { name: 'git' },
    });
    expect(JSON.parse(String(cluster.files.get('test/inventory.json'))).secrets).toMatchObject([
      { namespace: 'flux-system', name: 'git', keys: ['password', 'username'], bootstrap: true },
    ]);
  });

  test.each(['git@git.example.com:ops/fleet.git', 'ssh://git@git.example.com/ops/fleet.git'])(
    'takes %s, and a key for it',
    (gitUrl) => {
      const cluster = from({ gitUrl });
      expect(parse(file(cluster, 'source.yaml')).spec).toMatchObject({
        url: 'ssh://git@git.example.com/ops/fleet.git',
        secretRef: { name: 'flux-system' },
      });
      expect(cluster.files.get('test/inventory.json')).toContain('["identity","known_hosts"]');
    },
  );

  test.each([
    ['oci://registry.example.com:5000/ops/fleet:v2', 'v2'],
    ['oci://registry.example.com:5000/ops/fleet', 'latest'],
  ])('is the artifact %s, whose root is the tree', (ociUrl, tag) => {
    const cluster = from({ ociUrl });
    expect(parse(file(cluster, 'source.yaml'))).toMatchObject({
      kind: 'OCIRepository',
      spec: { url: 'oci://registry.example.com:5000/ops/fleet', ref: { tag } },
    });
    expect(parse(file(cluster, 'root.yaml')).spec).toMatchObject({
      path: './test/flux',
      sourceRef: { kind: 'OCIRepository' },
    });
  });

  test.each([
    [{ gitUrl: 'https://ann:hush@git.example.com/fleet' }, 'gitUrl: holds a login'],
    [{ gitUrl: 'https://hush@git.example.com/fleet' }, 'gitUrl: holds a login'],
    [{ gitUrl: 'git.example.com/hush' }, 'gitUrl: must be'],
    [{ ociUrl: 'oci://ann:hush@registry.example.com/fleet' }, 'ociUrl: must be'],
    [{ gitUrl: 'https://git.example.com/a', ociUrl: 'oci://example.com/a' }, 'choose one'],
    [{ gitBranch: 'live' }, 'gitBranch: has no effect'],
    [{ sourceSecret: 'git' }, 'sourceSecret: has no effect'],
  ])('%j is refused, and not quoted', (props, message) => {
    expect(refusal(() => from(props))).toContain(message);
    expect(refusal(() => from(props))).not.toContain('hush');
  });
});

describe('the pod network', () => {
  test('is installed under the name, namespace, chart and values that Flux has for it', () => {
    const cluster = synthCluster({ modules: { networking: CILIUM, monitoring: { type: 'prometheus' } } });
    expect(commandsOf(cluster).map((words) => words.join(' '))).toEqual([
      'helm upgrade --install cilium cilium --repo https://helm.cilium.io --version 1.20.0 --namespace kube-system --values test/bootstrap/network/cilium.values.yaml --server-side=false',
    ]);
    expect(parse(file(cluster, 'network/cilium.values.yaml'))).toEqual(cluster.values('cilium'));
  });

  test('Helm 3, which applies client-side anyway, is not given the flag that it lacks', () => {
    const cluster = synthCluster({ modules: { networking: CILIUM } });
    expect(commandsOf(cluster, 'v3.19.0+g3d8990f')).toEqual([commandsOf(cluster)[0].slice(0, -1)]);
  });

  test("waits for Calico's CRDs, from the mirror, in a namespace that admits its pods", () => {
    const common = { chartRepository: 'oci://mirror.example.com/charts/' };
    const cluster = synthCluster({ common, modules: { networking: { type: 'calico' } } });
    expect(commandsOf(cluster).map((words) => [words[3], words[4], words.includes('--wait')])).toEqual([
      ['calico-crds', 'oci://mirror.example.com/charts/crd.projectcalico.org.v1', true],
      ['tigera-operator', 'oci://mirror.example.com/charts/tigera-operator', false],
    ]);
    const namespaces = parseAllDocuments(file(cluster, 'namespaces.yaml')).map((one) => one.toJS());
    expect(namespaces).toContainEqual(cluster.find('Namespace', 'tigera-operator'));
  });

  test.each([CILIUM, { type: 'calico' } as const])('$type selects no pool until Flux adopts it', (networking) => {
    const cluster = synthCluster({ common: { nodeSelector: INFRA.nodeSelector }, modules: { networking } });
    const text = (folder: string) => [...cluster.files].filter(([path]) => path.includes(folder)).join();
    expect(text('/units/')).toContain('pool: infra');
    expect(text('/bootstrap/')).not.toContain('pool: infra');
  });

  test("a user's own is installed too, and its text stays one word", () => {
    const version = ">=1 <2 || '$(touch x)'";
    const cluster = synthCluster({}, (chart) => {
      const unit = new Unit(chart, 'net', { network: true });
      unit.add({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'net', namespace: 'net' } });
      new Release(unit, 'far', {
        namespace: 'net',
        chart: { repository: 'https://example.com', name: 'net', version },
      });
      new Release(unit, 'near', {
        namespace: 'net',
        chart: { name: 'near', files: new Map([['Chart.yaml', 'name: near']]) },
      });
    });
    const [apply, far, near] = commandsOf(cluster);
    expect(apply).toEqual(['kubectl', 'apply', '--server-side', '-f', 'test/bootstrap/network/net.yaml']);
    expect(file(cluster, 'network/net.yaml')).not.toContain('HelmRelease');
    expect(far).toContain(version);
    expect(cluster.files.has(join(near[4], 'Chart.yaml'))).toBe(true);
  });

  test('says that patches follow only with Flux', () => {
    const patch = { apiVersion: 'apps/v1', kind: 'DaemonSet', metadata: { name: 'cilium', namespace: 'kube-system' } };
    const said = (props: ClusterChartProps) => JSON.stringify(synthCluster(props).diagnostics);
    const customPatches = { patchesStrategicMerge: [{ ...patch, spec: { minReadySeconds: 5 } }] };
    expect(said({ modules: { networking: CILIUM }, customPatches })).toContain('without its patches');
    expect(said({ modules: { networking: { type: 'calico' } } })).not.toContain('without its patches');
  });

  test('of a driven member is left to the hub', () => {
    const clusters = [{ name: 'a', props: { modules: { networking: CILIUM } } }];
    const hub = synthOne('hub', (app) => new Fleet(app, 'fleet', { clusters, driveFromHub: true }));
    expect(file(hub, 'network/install.sh')).toBeUndefined();
    expect(hub.inventory.releases).toMatchObject([{ releaseName: 'cilium' }]);
  });
});

describe('what a cluster declares', () => {
  test('a chart that needs a newer Kubernetes is an error', () => {
    const modules = { networking: { type: 'calico' } } as const;
    expect(refusal(() => synthCluster({ kubernetesVersion: '1.30', modules }))).toContain(
      'needs Kubernetes 1.31 or later',
    );
  });

  test.each([
    ['>= 1.30.0-0, < 1.33.0-0', '1.33', false],
    ['>= 1.30.0-0, < 1.33.0-0', 'v1.32.4-eks-1', true],
    ['>=1.30.2', '1.30', true],
    ['>=1.30.2', '1.30.1', false],
  ])('a local chart for %s on %s is accepted: %s', (range, kubernetesVersion, accepted) => {
    const chart = { name: 'app', files: new Map([['Chart.yaml', `kubeVersion: "${range}"`]]) };
    const synth = () =>
      synthCluster({ kubernetesVersion }, (scope) => new Release(scope, 'app', { namespace: 'app', chart }));
    if (accepted) expect(synth().warnings).toEqual([]);
    else expect(refusal(synth)).toContain(`the local chart app needs Kubernetes ${range}`);
  });

  test('an API that is neither declared nor installed is an error', () => {
    const adminUser = { externalSecret: { store: 'vault', key: 'grafana' } };
    const modules = { ingress: ingress(), monitoring: { type: 'prometheus', grafana: { adminUser } } } as const;
    expect(refusal(() => synthCluster({ apis: [], modules }))).toMatch(
      /^error: [^\n]*needs the API external-secrets\.io[^\n]*\n.*$/,
    );
    expect(synthCluster({ apis: ['external-secrets.io'], modules }).all('ExternalSecret')).toHaveLength(1);
  });
});
