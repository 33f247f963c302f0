import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterChart } from '../../lib';
import { parseObjects } from '../../lib/engines/parse-objects';
import { RANDOM } from '../../lib/review/random-data';
import { renderCluster, synthApp } from '../../lib/testing';
import { filesIn } from '../support/folders';
import { flotilla } from '../support/output';
import { chart, FIXTURE_CHARTS, install, object, shop } from './fixtures/shop';
import { API_SERVER, needs, tempFolder, withApiServer, writeTree } from './support';

const render = (tree: string, ...args: string[]) =>
  flotilla('render', tree, '--charts', FIXTURE_CHARTS, '--offline', ...args);
const objectsIn = (text: string): any[] => parseObjects(text, 'the render');
const namesIn = (text: string) => objectsIn(text).map(({ kind, metadata }) => `${kind} ${metadata.name}`);

function fleet(names: string[], props = {}) {
  const add = (app) => {
    for (const name of names) install(new ClusterChart(app, name), 'shop');
  };
  return writeTree(synthApp(add, props)[0]!);
}

needs({ programs: ['helm', 'kustomize'] }).describe('flotilla render', () => {
  const CHART = ['Secret shop', 'Service shop', 'Deployment shop', 'Job shop-migrate'];

  test("prints the engine's objects, the manifests and what the chart makes, patched", async () => {
    const patch = { target: { kind: 'Deployment' }, patch: '[{"op":"replace","path":"/spec/replicas","value":7}]' };
    const { status, stdout, stderr } = await render(
      writeTree(shop({ spec: { postRenderers: [{ kustomize: { patches: [patch] } }] } })),
    );
    expect([status, stderr]).toEqual([0, '']);
    expect(namesIn(stdout).sort()).toEqual(
      [
        'Kustomization namespaces',
        'Namespace shop',
        'Kustomization shop',
        'HelmRepository shop',
        'HelmRelease shop',
        ...CHART,
      ].sort(),
    );
    expect(objectsIn(stdout).find(({ kind }) => kind === 'Deployment')).toMatchObject({
      metadata: { namespace: 'shop' },
      spec: { replicas: 7 },
    });
    expect(stdout).toContain('# cluster test, unit shop, release shop (hook)\n');
  });

  test("under Rancher Fleet it prints the same chart, and none of Flux's objects", async () => {
    const { status, stdout } = await render(fleet(['a'], { delivery: 'rancher-fleet' }));
    expect([status, namesIn(stdout).sort()]).toEqual([0, ['Namespace shop', ...CHART].sort()]);
  });

  test('a driven cluster gets its workloads, and its hub their HelmRelease', async () => {
    const [hub] = synthApp((app) => {
      new ClusterChart(app, 'hub', { drives: { edge: { namespace: 'edge', kubeconfig: { name: 'edge' } } } });
      install(new ClusterChart(app, 'edge', { drivenBy: 'hub' }), 'shop');
    });
    const namesOn = async (cluster: string) => namesIn((await render(writeTree(hub!), '--cluster', cluster)).stdout);
    expect((await namesOn('edge')).sort()).toEqual(['Namespace shop', ...CHART].sort());
    expect(await namesOn('hub')).toContainEqual(expect.stringMatching(/^HelmRelease /));
    expect(await namesOn('hub')).not.toContain('Deployment shop');
  });

  test('two runs give the same bytes, whatever a chart draws', async () => {
    const tree = writeTree(shop({ chart: chart('dice') }));
    const [first, second] = [await render(tree), await render(tree)];
    expect(second).toEqual(first);
    expect(objectsIn(first.stdout).find(({ kind }) => kind === 'ConfigMap')).toMatchObject({
      metadata: { name: `dice-${RANDOM}`, annotations: { day: RANDOM, second: RANDOM } },
      data: { id: RANDOM, 'ca.crt': `${RANDOM}\n`, 'ca.base64': RANDOM, token: 'none' },
    });
  });

  test("a Secret's value is printed neither in the Secret nor where a chart would put it", async () => {
    const tree = writeTree(shop({ chart: chart('dice'), spec: { valuesFrom: [{ kind: 'Secret', name: 'values' }] } }));
    const secret = object('v1', 'Secret', 'values', { stringData: { 'values.yaml': 'token: CANARY' } });
    writeFileSync(join(tree, 'test/units/shop/manifests.yaml'), `---\n${JSON.stringify(secret)}\n`, { flag: 'a' });
    const { stdout } = await render(tree);
    expect(objectsIn(stdout).find(({ kind }) => kind === 'Secret').data).toEqual({ 'values.yaml': '<secret>' });
    expect(stdout).not.toContain('CANARY');
  });

  needs({ programs: API_SERVER }).test('a printed Secret cannot overwrite a real one', async () => {
    const secret = objectsIn((await render(writeTree(shop()))).stdout).find(({ kind }) => kind === 'Secret');
    const objection = await withApiServer((server) => server.apply({ ...secret, metadata: { name: 'shop' } }));
    expect(objection).toContain('base64');
  });

  test('a release that does not render fails the command, and leaves --out as it was', async () => {
    const out = tempFolder();
    await render(writeTree(shop()), '--out', out);
    const before = filesIn(out);
    const result = await render(writeTree(shop({ chart: chart('absent') })), '--out', out);
    expect(result).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/HelmRelease shop\/shop: not rendered: .*absent-1/),
    });
    expect(filesIn(out)).toEqual(before);
  });

  test('--out holds a file per unit, drops a cluster that has gone, and keeps files of others', async () => {
    const out = tempFolder([['notes.txt', 'mine']]);
    const yamlFiles = () => Object.keys(filesIn(out)).filter((path) => !path.endsWith('.flotilla-files'));
    expect(await render(fleet(['a', 'b']), '--out', out)).toEqual({ status: 0, stdout: '', stderr: '' });
    await render(fleet(['a', 'b']), '--out', out, '--cluster', 'a');
    expect(yamlFiles()).toEqual(['a/namespaces.yaml', 'a/shop.yaml', 'b/namespaces.yaml', 'b/shop.yaml', 'notes.txt']);
    await render(fleet(['a']), '--out', out);
    expect(yamlFiles()).toEqual(['a/namespaces.yaml', 'a/shop.yaml', 'notes.txt']);
  });

  test.each(['flux', 'rancher-fleet'])('--out refuses the %s tree itself', async (delivery) => {
    const tree = fleet(['a'], { delivery });
    const before = filesIn(tree);
    expect(await render(tree, '--out', tree)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('of its own'),
    });
    expect(filesIn(tree)).toEqual(before);
  });

  test('a test can render too', async () => {
    const options = { charts: FIXTURE_CHARTS, offline: true };
    const rendered = await renderCluster(shop({ values: { replicas: 3 } }), options);
    expect(rendered.find('Deployment', 'shop')).toMatchObject({ spec: { replicas: 3 } });
    await expect(renderCluster(shop({ chart: chart('absent') }), options)).rejects.toThrow('not rendered');
  });
});
