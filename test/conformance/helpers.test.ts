import { Release, Unit } from '../../lib';
import { synthCluster, synthConstruct } from '../../lib/testing';
import { install as add, object, rendered, shop } from './fixtures/shop';
import { API_SERVER, factProblems, imageProblems, install, needs, unknownValueKeys, withApiServer } from './support';
import { placementProblems, pullSecretProblems } from './support/pods';

const OURS = { foreign: false };

needs({ programs: ['helm', 'kustomize'] }).describe('the checks of a component fail', () => {
  test('on facts that are not true', async () => {
    const cluster = synthConstruct((scope) => {
      add(scope, 'widgets', { values: { gadgets: true }, provides: ['example.com/Widget', 'example.org'] }, OURS);
      const renders = { Deployment: ['shop'], Service: ['store'], Secret: ['shop'], Widget: ['shop'] };
      const aliases = [{ kind: 'Deployment', name: 'shop', kfdName: 'store', containers: { store: 'app' } }];
      add(scope, 'shop', { values: { widget: true }, renders, aliases }, OURS);
    });
    expect(factProblems(cluster, await rendered(cluster)).sort()).toEqual([
      'shop: Deployment shop has no container app, only web',
      'shop: needs lacks example.com/Widget',
      'shop: renders lacks Service shop',
      'shop: renders lists Service store, which is not rendered',
      'widgets: provides lacks example.com/Gadget',
      expect.stringContaining('widgets: provides lists example.org'),
      'widgets: templatesCrds should be true',
    ]);
  });

  test('on an image that is missing, has another tag or is not run', async () => {
    const images = ['docker.io/example/shop:1', 'quay.io/example/migrate:2', 'quay.io/example/gone:1'];
    const cluster = synthConstruct((scope) => add(scope, 'shop', { images: images.map((image) => ({ image })) }, OURS));
    const result = await rendered(cluster);
    expect(imageProblems(cluster, result, result)).toEqual([
      'images lacks ghcr.io/example/helper:1',
      'images lacks quay.io/example/migrate:1',
      'images lists quay.io/example/gone:1, which nothing rendered names',
    ]);
  });

  test('on a hook that is not placed, a confined per-node pod and a missing pull Secret', async () => {
    const nodeSelector = { pool: 'infra' };
    const result = await rendered(shop({ values: { nodeSelector } }));
    expect(placementProblems(result, { nodeSelector })).toEqual(['Job shop/shop-migrate lacks the node selector pool']);
    expect(
      placementProblems(
        result,
        { nodeSelector, tolerations: [{ key: 'infra' }] },
        { perNode: ['shop'], unplaced: ['shop-migrate'] },
      ),
    ).toEqual(['Deployment shop/shop is confined by pool', 'Deployment shop/shop lacks the toleration infra']);
    expect(pullSecretProblems(result, 'login')).toHaveLength(2);
  });
});

needs({ data: true }).test("a chart's outline is enough to find a wrong value key", () => {
  const chart = { repository: 'https://charts.example.com', name: 'cert-manager', version: 'v1.21.1' };
  const values = { replicaCount: 2, replicas: 2, webhook: { replicaCuont: 2 }, podLabels: { team: 'a' } };
  const cluster = synthConstruct(
    (scope) => new Release(new Unit(scope, 'a', OURS), 'a', { namespace: 'a', chart, values }),
  );
  expect(unknownValueKeys(cluster)).toEqual(['a: replicas', 'a: webhook.replicaCuont']);
});

needs({ data: true, programs: [...API_SERVER, 'helm', 'kustomize'] }).test(
  'an install objects to a kind that is early, an unknown field and a missing edge, with or without the chart',
  async () => {
    const widget = (name: string, spec = {}) => object('example.com/v1', 'Widget', name, { spec });
    const issuer = (name: string, spec: object) => object('cert-manager.io/v1', 'Issuer', name, { spec });
    const cluster = synthCluster({}, (scope) => {
      new Unit(scope, 'early').add(widget('early'));
      add(scope, 'widgets');
      const chart = { repository: 'https://charts.example.com', name: 'cert-manager', version: 'v1.21.1' };
      new Release(new Unit(scope, 'absent'), 'absent', { namespace: 'shop', chart, provides: ['cert-manager.io'] });
      new Unit(scope, 'late', { dependsOn: ['widgets'] }).add(widget('good', { size: 1 }), widget('bad', { sise: 1 }));
      new Unit(scope, 'lucky', { dependsOn: ['absent'] }).add(widget('lucky'));
      new Unit(scope, 'issuers').add(issuer('good', { selfSigned: {} }), issuer('bad', { selfSinged: {} }));
    });
    const { problems } = await withApiServer(async (server) => install((await rendered(cluster)).cluster, server));
    expect(problems.sort()).toEqual([
      expect.stringMatching(/^early: Widget shop\/early: the server has no kind/),
      expect.stringMatching(/^issuers: Issuer shop\/bad: .*selfSinged/),
      expect.stringMatching(/^late: Widget shop\/bad: .*sise/),
      'lucky: Widget shop/lucky: the unit does not wait for widgets',
    ]);
  },
);
