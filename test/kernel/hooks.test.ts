import { Release, Unit } from '../../lib';
import { synthConstruct } from '../../lib/testing';

function targets(given: (object | undefined)[], spec = {}) {
  const patches = given.map((target) => ({ target, patch: '[]' }));
  const cluster = synthConstruct((scope) => {
    const chart = { repository: 'https://charts.example.com', name: 'shop', version: '1.0.0' };
    const postRenderers: any = [{ kustomize: { patches } }];
    new Release(new Unit(scope, 'shop'), 'shop', { namespace: 'shop', chart, spec: { postRenderers, ...spec } });
  });
  return (cluster.find('HelmRelease', 'shop') as any).spec.postRenderers[0].kustomize.patches.map(
    ({ target }) => target,
  );
}

test("a patch's target leaves hooks out, and keeps its own selector", () => {
  const given = [
    { kind: 'Job' },
    { annotationSelector: 'a in (b,c)' },
    { annotationSelector: '!helm.sh/hook' },
    undefined,
  ];
  expect(targets(given)).toEqual([
    { kind: 'Job', annotationSelector: '!helm.sh/hook' },
    { annotationSelector: 'a in (b,c),!helm.sh/hook' },
    { annotationSelector: '!helm.sh/hook' },
    undefined,
  ]);
});

test('a release that asks for its hooks to be post-rendered keeps its targets', () => {
  expect(targets([{ kind: 'Job' }], { postRenderStrategy: 'combined' })).toEqual([{ kind: 'Job' }]);
});
