import { configMap, synthBundle } from '../../support/bundles';
import { refusal } from '../../support/output';
import { needs, render } from '../support';

const CHART = {
  'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'templates/a.yaml': configMap('a', { x: '{{ .Values.x }}' }, { namespace: 'elsewhere' }),
};

needs({ programs: ['helm', 'kustomize'] }).describe('rendered by the real programs', () => {
  test('a manifest under templates/ gets the values', async () => {
    const cluster = synthBundle(
      { helm: { values: { x: '${ .ClusterName }' } } },
      { 'templates/a.yaml': CHART['templates/a.yaml'] },
    );
    expect((await render(cluster)).find('ConfigMap', 'a').data).toEqual({ x: 'test' });
  });

  test("a kustomization patches a chart and adds to it, and namespace moves the chart's objects", async () => {
    const kustomization = {
      configMapGenerator: [{ name: 'own', literals: ['k=v'] }],
      patchesStrategicMerge: ['patch.yaml'],
    };
    const files = { ...CHART, 'kustomization.yaml': kustomization, 'patch.yaml': configMap('a', { added: 'b' }) };
    const rendered = await render(synthBundle({ namespace: 'web', helm: { values: { x: 'a' } } }, files));
    expect(rendered.find('ConfigMap', 'a', 'web').data).toEqual({ x: 'a', added: 'b' });
    expect(rendered.find('ConfigMap', 'own', 'web').data).toEqual({ k: 'v' });
  });

  test.each([
    ['alone', {}],
    ['beside a chart', CHART],
  ])("a kustomization's Secret, %s, stays out of the tree", (_, chart) => {
    const kustomization = { secretGenerator: [{ name: 'login', envs: ['login.env'], literals: ['b=hunter2'] }] };
    const cluster = synthBundle({}, { ...chart, 'kustomization.yaml': kustomization, 'login.env': 'a=hunter2' });
    expect(cluster.inventory.secrets).toMatchObject([{ name: 'login', keys: ['a', 'b'] }]);
    expect([...cluster.files.values()].join()).not.toMatch(/hunter2|aHVudGVyMg/);
  });

  test("a patch that writes into a chart's Secret is refused", () => {
    const patch = JSON.stringify({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 's' },
      stringData: { a: 'hunter2' },
    });
    const message = refusal(() =>
      synthBundle({}, { ...CHART, 'kustomization.yaml': { patchesStrategicMerge: [patch] } }),
    );
    expect(message).toContain("writes data into a chart's Secret");
    expect(message).not.toContain('hunter2');
  });
});
