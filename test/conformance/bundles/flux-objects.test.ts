import { readdirSync } from 'node:fs';
import { synthCluster } from '../../../lib/testing';
import { CHART, configMap, treeWith } from '../../support/bundles';
import { API_SERVER, dataPath, FLUX_FLOOR, install, needs, renderAvailable, withApiServer } from '../support';

const OPTIONS = {
  labels: { team: 'web' },
  annotations: { note: 'a' },
  namespace: 'web',
  namespaceLabels: { team: 'web' },
  serviceAccount: 'deployer',
  paused: true,
  forceSyncGeneration: 2,
  correctDrift: { enabled: true, force: true },
  diff: {
    comparePatches: [
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        name: 'a',
        jsonPointers: ['/a'],
        operations: [{ op: 'ignore' }, { op: 'remove', path: '/b' }],
      },
    ],
  },
  helmSecretName: 'login',
};
const HELM = {
  timeoutSeconds: 90,
  waitForJobs: true,
  atomic: true,
  force: true,
  maxHistory: 0,
  values: { a: 1 },
  valuesFrom: [{ secretKeyRef: { name: 's' } }],
};

function everyForm(helm: object) {
  const charts = [
    CHART,
    { chart: 'oci://r.example.com/charts/shop' },
    { chart: 'git::https://g.example.com/r.git//shop?ref=refs/tags/v1' },
  ];
  const bundles = Object.fromEntries(
    charts.map((chart, at) => [`chart-${at}`, { ...OPTIONS, helm: { ...HELM, ...helm, ...chart } }]),
  );
  const raw = { ...OPTIONS, path: treeWith({ 'a.yaml': configMap('a') }), dependsOn: [{ name: 'chart-0' }] };
  return synthCluster({ bundles: { ...bundles, raw, plain: { helm: CHART } } });
}

const expectAccepted = (cluster: any, folder = '') =>
  withApiServer(async (server) => {
    const { problems, withoutCrd, applied } = await install(await renderAvailable(cluster), server, folder);
    expect([...problems, ...withoutCrd]).toEqual([]);
    expect(applied).toBeGreaterThan(cluster.objects.length);
  });

needs({ data: true, programs: [...API_SERVER, 'helm'] }).describe("bundles' Flux objects", () => {
  test('pass the newest CRDs with every option', () =>
    expectAccepted(everyForm({ skipSchemaValidation: true, takeOwnership: false })));

  test('pass the CRDs of Flux 2.3, but for deletionPolicy, with every option that does not say that it needs more', () =>
    expectAccepted(everyForm({}), FLUX_FLOOR));

  const hasImageCrds = readdirSync(dataPath('upstream/crds')).some((name) =>
    name.startsWith('flux-image-reflector-controller'),
  );
  (hasImageCrds ? test : test.skip)(
    `for image scans pass their CRDs${hasImageCrds ? '' : ' [absent: upstream/crds/flux-image-reflector-controller-*]'}`,
    () => {
      const imageScans = [
        {
          image: 'r.example.com/a:1',
          tagName: 'A_tag',
          interval: '1h30m',
          secretRef: { name: 'login' },
          suspend: true,
        },
        { image: 'r.example.com/b', tagName: 'b', policy: { alphabetical: { order: 'ASC' } } },
      ];
      return expectAccepted(synthCluster({ bundles: { shop: { helm: CHART, imageScans } } }));
    },
  );
});
