import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterChart, Fleet, type FleetApp, Unit } from '../../lib';
import { parseSelector, selects } from '../../lib/kernel/selectors';
import { run } from '../../lib/review/programs';
import { configMap } from '../support/bundles';
import { folderWith } from '../support/folders';
import { flotilla, refusal, synthTo } from '../support/output';

const fleet = (value: string) => (app: FleetApp) => {
  const add = (chart: ClusterChart) =>
    new Unit(chart, 'app').add(configMap('app', { value }, { namespace: 'default' }));
  const clusters = [
    { name: 'dev', labels: { env: 'dev' } },
    { name: 'eu', labels: { env: 'prod', region: 'eu' } },
  ];
  new Fleet(app, 'fleet', { clusters, extend: add });
  add(new ClusterChart(app, 'us', { labels: { env: 'prod', region: 'us' } }));
  app.addCluster('lab', (scope) => add(new ClusterChart(scope, 'lab', { labels: { env: 'dev', gpu: '' } })));
};

const COMMIT = 'git add . && git -c user.name=t -c user.email=t@example.com commit -qm tree';

async function repository(delivery: any = 'flux'): Promise<string> {
  const root = folderWith();
  await run('git', ['init', '-qb', 'main'], { cwd: root });
  synthTo(join(root, 'dist'), fleet('1'), { delivery });
  await run('sh', ['-c', COMMIT], { cwd: root });
  return join(root, 'dist');
}

describe('a selector', () => {
  test.each([
    ['env=prod', true],
    ['env==prod, region != us', true],
    ['env in (dev, prod),region notin (us)', true],
    ['region,!gpu', true],
    ['zone!=a', true],
    ['env=prod,region=us', false],
    ['gpu', false],
    ['!env', false],
    ['env=', false],
  ])('%s on prod in eu is %s', (text, matches) => {
    expect(selects(parseSelector(text), { env: 'prod', region: 'eu' })).toBe(matches);
  });

  test.each(['', 'env=prod,', 'env: prod', 'env in prod', 'env=a=b'])('%j is refused', (text) => {
    expect(refusal(() => parseSelector(text))).toContain('is not a label selector');
  });

  test.each([
    [{ selector: 'env=prod' }, ['eu', 'us']],
    [{ selector: 'env=dev' }, ['dev', 'lab']],
    [{ selector: 'env=dev', clusters: ['lab', 'us'] }, ['lab']],
  ])('%j has synth write %j', (props, names) => {
    const out = join(folderWith(), 'dist');
    expect(synthTo(out, fleet('1'), props).status).toBe(0);
    expect(readdirSync(out)).toEqual(names);
  });

  test('leaves the other folders, and is an error if it matches nothing', async () => {
    const dist = await repository();
    synthTo(dist, fleet('2'), { selector: 'gpu' });
    expect(readdirSync(dist)).toHaveLength(4);
    const says = expect.stringContaining('no cluster matches the selector "env=test"');
    expect(synthTo(dist, fleet('2'), { selector: 'env=test' })).toMatchObject({ status: 1, stderr: says });
    expect(await flotilla('verify', dist, '--selector', 'env=test')).toMatchObject({ status: 1, stderr: says });
  });

  test('chooses for the commands that read a tree', async () => {
    const dist = await repository();
    expect((await flotilla('verify', dist, '--selector', 'env=prod')).stdout).toMatch(/^2 clusters/);
    const { stdout } = await flotilla('secrets', 'list', dist, '--selector', 'region=us', '--format', 'json');
    expect(stdout).not.toMatch(/"(dev|eu|lab)"/);
  });
});

describe('--base', () => {
  test('limits verify and render to the clusters that changed, with the verdict of a full run', async () => {
    const dist = await repository();
    expect((await flotilla('verify', dist, '--base', 'main')).stdout).toMatch(/^0 clusters/);
    synthTo(dist, fleet('2'), { clusters: ['eu'] });
    const { stdout } = await flotilla('render', dist, '--base', 'main');
    expect(stdout.match(/value: .*/g)).toEqual(['value: "2"']);
    writeFileSync(
      join(dist, 'eu/units/app/manifests.yaml'),
      JSON.stringify({ ...configMap('a', {}, { namespace: 'default' }), dta: {} }),
    );
    const [limited, full] = [await flotilla('verify', dist, '--base', 'main'), await flotilla('verify', dist)];
    expect(limited).toMatchObject({ status: 1, stderr: full.stderr, stdout: expect.stringMatching(/^1 cluster,/) });
  });

  test.each(['flux', 'rancher-fleet'] as const)('gives the diff of two whole folders, under %s', async (delivery) => {
    const [old, dist] = [await repository(delivery), await repository(delivery)];
    synthTo(dist, fleet('2'), { delivery, selector: delivery === 'flux' ? 'env=dev' : undefined });
    const whole = await flotilla('diff', old, dist);
    expect(whole.stdout).toContain('data.value "1" -> "2"');
    expect(await flotilla('diff', dist, '--base', 'main')).toEqual(whole);
  });

  test('takes every cluster when a bundle that they share has changed', async () => {
    const dist = await repository('rancher-fleet');
    synthTo(dist, fleet('2'), { delivery: 'rancher-fleet' });
    expect((await flotilla('verify', dist, '--base', 'main')).stdout).toMatch(/^4 clusters/);
  });

  test('that git does not know is an error', async () => {
    expect((await flotilla('verify', await repository(), '--base', 'absent')).status).toBe(1);
  });

  test('has --check pass a wave, but not a forgotten synth or a stale wave', async () => {
    const dist = await repository();
    const check = (value: string, base?: string) => synthTo(dist, fleet(value), { check: true, base });
    expect(check('2', 'main').status).toBe(1);
    synthTo(dist, fleet('2'), { selector: 'env=dev' });
    expect(check('2', 'main')).toMatchObject({ status: 0, stderr: expect.stringContaining('a later wave: us, eu') });
    expect(check('2').status).toBe(1);
    expect(check('3', 'main').status).toBe(1);
  });
});
