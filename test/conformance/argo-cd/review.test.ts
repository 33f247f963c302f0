import { join } from 'node:path';
import { ClusterChart, type FleetAppProps, Release, Unit } from '../../../lib';
import { renderCluster } from '../../../lib/testing';
import { ARGO, deliverByArgo, localChart } from '../../support/argo-cd';
import { crdOf } from '../../support/commits';
import { flotilla, synthTo } from '../../support/output';
import { needs, tempFolder } from '../support';

const object = (kind: string, name: string, rest = '', hook = '') =>
  `apiVersion: ${kind === 'Job' ? 'batch/v1' : 'v1'}\nkind: ${kind}\nmetadata: { name: ${name}, annotations: { ${hook && `helm.sh/hook: "${hook}"`} } }\n${rest}\n---\n`;
const job = (hook: string, pod = '') =>
  object(
    'Job',
    'task',
    `spec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, image: "a:1" }], ${pod} } } }`,
    hook,
  );
const DRAWN = object('Secret', 'shop', 'stringData: { password: "{{ randAlpha 9 }}", url: "db://{{ randAlpha 9 }}" }');

const release = (template: string, spec?: object) => (chart: ClusterChart) =>
  new Release(new Unit(chart, 'shop'), 'shop', {
    namespace: 'default',
    chart: localChart('shop', template),
    spec,
  } as any);

function treeOf(template: string, spec?: object, flags: FleetAppProps = ARGO): string {
  const tree = join(tempFolder(), 'dist');
  expect(synthTo(tree, (app) => release(template, spec)(new ClusterChart(app, 'prod', {})), flags).status).toBe(0);
  return tree;
}

needs({ programs: ['helm', 'kustomize'] }).describe('review of a tree for Argo CD', () => {
  test.each([
    ['stringData.url: the chart draws this at random', DRAWN],
    ['is a delete hook among other events', job('post-install,post-delete')],
    [
      'needs ServiceAccount default/shop',
      object('ServiceAccount', 'shop') + job('pre-upgrade', 'serviceAccountName: shop'),
    ],
    ['is rendered twice', job('pre-install') + job('post-install')],
  ])('verify reports what Flux could install: %s', async (message, template) => {
    const { status, stderr } = await flotilla('verify', treeOf(template), '--offline');
    expect([status, stderr.match(/^error/gm)?.length, stderr]).toEqual([1, 1, expect.stringContaining(message)]);
    expect((await flotilla('verify', treeOf(template, undefined, {}), '--offline')).status).toBe(0);
  });

  test('verify accepts random data that the release ignores', async () => {
    const ignore = [{ target: { kind: 'Secret', name: 'shop' }, paths: ['/data/url'] }];
    expect(await flotilla('verify', treeOf(DRAWN, { driftDetection: { ignore } }), '--offline')).toMatchObject({
      status: 0,
    });
  });

  test('the gate stops at a change that Argo CD would not apply, and at no other', async () => {
    const secret = (key: string, text: string) => treeOf(object('Secret', 'shop', `stringData: { ${key}: ${text} }`));
    const diff = (key: string) => flotilla('diff', secret(key, 'before'), secret(key, 'after'), '--offline');
    expect(await diff('tls.crt')).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('a change is not applied: Secret default/shop data.tls.crt'),
    });
    expect((await diff('settings')).status).toBe(0);
  });

  test('diff says that a CRD stays, even one whose chart allows its deletion', async () => {
    const crd = crdOf('shop.example.com');
    crd.metadata.annotations = { 'flotilla/protect': 'false' };
    const plain = object('ConfigMap', 'shop');
    const { stdout } = await flotilla(
      'diff',
      treeOf(plain + JSON.stringify(crd)),
      treeOf(plain),
      '--offline',
      '--format=json',
    );
    expect(JSON.parse(stdout).changes).toContainEqual(
      expect.objectContaining({ subject: expect.stringMatching(/^Custom/), fate: 'left' }),
    );
  });

  test('images and the testing helpers see inside the chart', async () => {
    const template = job('post-install') + object('PersistentVolumeClaim', 'data');
    expect((await flotilla('images', treeOf(template), '--offline')).stdout).toContain('a:1');
    const objects = await renderCluster(deliverByArgo({}, release(template)).cluster, { offline: true });
    expect(objects.all('Application').map(({ metadata }) => metadata.name)).toContain('prod.shop.default');
    expect(objects.all('HelmRelease')).toEqual([]);
    expect(objects.find('PersistentVolumeClaim', 'data').metadata.annotations).toMatchObject({
      'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
    });
  });
});
