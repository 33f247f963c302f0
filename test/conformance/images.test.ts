import { Fleet, Unit } from '../../lib';
import { synthApp, synthCluster } from '../../lib/testing';
import { ingress } from '../support/edge';
import { flotilla } from '../support/output';
import { FIXTURE_CHARTS, install, object, shop } from './fixtures/shop';
import { needs, tempFolder, writeTree } from './support';
import { CHARTS } from './support/needs';

const registry = 'mirror.example.com/cache';
const images = (cluster, charts: string, ...flags: string[]) =>
  flotilla('images', writeTree(cluster), '--charts', charts, '--offline', ...flags);
const lines = ({ stdout }) => stdout.trim().split('\n');
const pod = (image: string) => object('v1', 'Pod', 'own', { spec: { containers: [{ name: 'own', image }] } });

needs({ programs: ['helm', 'kustomize'] }).describe('flotilla images', () => {
  const values = {
    image: { registry: 'images.example.com', repository: 'shop' },
    helperImage: 'quay.io/example/helper:2',
    hookImage: 'migrate:3',
  };

  test("has the images of a user's chart, its hooks and arguments, and of a user's manifests", async () => {
    expect(lines(await images(shop({ values }, [pod('busybox')]), FIXTURE_CHARTS))).toEqual([
      'docker.io/library/busybox',
      'docker.io/library/migrate:3',
      'images.example.com/shop:1',
      'quay.io/example/helper:2',
    ]);
  });

  test.each([
    ['flux', {}],
    ['rancher-fleet', { delivery: 'rancher-fleet' }],
    ['a hub', { driveFromHub: true }],
  ] as const)('says which clusters run each image, with %s', async (_, props) => {
    const extend = (chart, { name }) => {
      if (name === 'hub') return;
      install(chart, 'shop', { values: { ...values, hookImage: name === 'a' ? 'migrate:4' : 'migrate:3' } });
      if (name === 'c') new Unit(chart, 'own', { dependsOn: ['shop'] }).add(pod('busybox:1'));
    };
    const clusters = ['a', 'b', 'c'].map((name) => ({ name }));
    const [first] = synthApp((app) => new Fleet(app, 'fleet', { clusters, extend }), {
      gitUrl: 'https://git.example.com/fleet',
      ...props,
    });
    expect(lines(await images(first, FIXTURE_CHARTS, '--format', 'clusters'))).toEqual([
      'docker.io/library/busybox:1 c',
      'docker.io/library/migrate:3 b,c',
      'docker.io/library/migrate:4 a',
      'images.example.com/shop:1 a,b,c',
      'quay.io/example/helper:2 a,b,c',
    ]);
    const { stdout } = await images(first, FIXTURE_CHARTS, '--format', 'json', '--cluster', 'a');
    expect(JSON.parse(stdout).images[0]).toEqual({ source: 'docker.io/library/migrate:4', clusters: ['a'] });
  });

  test('drops an image that a value replaces, and follows a patch', async () => {
    const known = [{ image: 'quay.io/example/old:1' }];
    const postRenderers = [{ kustomize: { images: [{ name: 'images.example.com/shop', newTag: '9' }] } }];
    const { stdout } = await images(shop({ values, images: known, spec: { postRenderers } }), FIXTURE_CHARTS);
    expect(stdout).toContain('images.example.com/shop:9');
    expect(stdout).not.toMatch(/old|shop:1/);
  });

  test('keeps an image that the user lists, and warns of one in the mirror whose source is unknown', async () => {
    const release = {
      name: 'shop',
      namespace: 'shop',
      chart: 'ours/shop',
      version: '1.0.0',
      images: ['quay.io/example/started:1', 'migrate'],
      set: [
        { name: 'hookImage', value: 'migrate:3' },
        { name: 'helperImage', value: `${registry}/example/helper:2` },
      ],
    };
    const helm = { repositories: [{ name: 'ours', url: 'https://charts.example.com' }], releases: [release] };
    const result = await images(synthCluster({ common: { registry }, plugins: { helm } }), FIXTURE_CHARTS);
    expect(lines(result)).toEqual(
      expect.arrayContaining([
        `quay.io/example/started:1 ${registry}/example/started:1`,
        `docker.io/library/migrate:3 ${registry}/library/migrate:3`,
      ]),
    );
    expect(result.stderr).toMatch(/^warning: .*example\/helper:2 is pulled from the mirror/);
  });

  test('fails when a chart is absent, and lists what synth knew', async () => {
    const result = await images(shop({ images: [{ image: 'quay.io/example/old:1' }] }), tempFolder());
    expect(result).toEqual({
      status: 1,
      stdout: 'quay.io/example/old:1\n',
      stderr: expect.stringContaining('not rendered'),
    });
  });
});

needs({
  charts: [{ name: 'ingress-nginx', version: '4.10.0' }, { name: 'cert-manager' }, { name: 'forecastle' }],
}).test('an older chart, with a mirror, gives the image that it pulls', async () => {
  const modules = { ingress: ingress({ haproxy: { type: 'none' }, nginx: { type: 'single' } }) };
  const result = await images(
    synthCluster({ common: { registry }, modules, charts: { 'ingress-nginx': '4.10.0' } }),
    CHARTS!,
  );
  expect(lines(result).filter((line) => line.includes('/controller:'))).toEqual([
    `registry.k8s.io/ingress-nginx/controller:v1.10.0 ${registry}/ingress-nginx/controller:v1.10.0`,
  ]);
  expect(result).toMatchObject({ status: 0, stderr: '' });
});

test("what an operator starts has the tag of the chart's version", async () => {
  const cluster = synthCluster({
    modules: { networking: { type: 'calico' } },
    charts: { 'tigera-operator': 'v3.33.0' },
  });
  const { stdout } = await images(cluster, tempFolder());
  expect(stdout.match(/calico\/node:.*/g)).toEqual(['calico/node:v3.33.0']);
});
