import { join } from 'node:path';
import { ClusterChart, type FleetAppProps } from '../../../lib';
import { parseObjects } from '../../../lib/engines/parse-objects';
import { apiOf, identityOf, isCrd } from '../../../lib/kernel/kubernetes';
import { finalObjects } from '../../../lib/review/final-objects';
import { run } from '../../../lib/review/programs';
import { Renderer } from '../../../lib/review/renderer';
import { readClusterTree } from '../../../lib/review/tree';
import { synthOne } from '../../../lib/testing';
import { CLUSTERS } from '../../charts/clusters';
import { ARGO } from '../../support/argo-cd';
import { RANCHER } from '../../support/rancher';
import { Mirror } from '../flux/mirror';
import { chartsOf, needs, renderAvailable, tempFolder, verifyFindings, writeTree } from '../support';
import { CHARTS } from '../support/needs';

const MARKS = /^(argocd\.argoproj\.io\/|kustomize\.toolkit\.fluxcd\.io\/|helm\.sh\/resource-policy$)/;
const ENGINES = /^(argoproj\.io|\w+\.toolkit\.fluxcd\.io)\//;
/** So that no engine runs on the cluster in a namespace of its own, which policies would exempt. */
const CENTRAL = { ...ARGO, argoCdCentral: true };

const display = new Renderer({
  cache: join(__dirname, '../../../node_modules/.cache/flotilla-renders'),
  charts: CHARTS,
  offline: true,
  forDisplay: true,
  kubernetesVersion: '1.34.0',
});

/** The reference clusters, without the plugins that take a secret only as a chart's value. */
function synth(name: string, flags: FleetAppProps) {
  const { submariner: _a, rancherFleet: _b, backup: _c, ...plugins } = CLUSTERS[name].plugins ?? {};
  const props = { ...CLUSTERS[name], plugins };
  return synthOne('prod', (app) => new ClusterChart(app, 'prod', props), flags);
}

async function rendered(name: string, flags: FleetAppProps): Promise<Record<string, unknown>> {
  const cluster = synth(name, flags);
  const folder = flags.delivery === 'rancher-fleet' ? 'clusters/prod' : 'prod';
  const result = await display.render(readClusterTree(join(writeTree(cluster), folder)));
  expect(result.releases.filter(({ outcome }) => outcome.type !== 'rendered')).toEqual([]);
  return Object.fromEntries(
    finalObjects(result)
      .filter(({ object }) => !ENGINES.test(apiOf(object)))
      .map(({ object, unit }) => {
        const annotations = Object.entries(object.metadata.annotations ?? {}).filter(([key]) => !MARKS.test(key));
        const metadata = { ...object.metadata, annotations: Object.fromEntries(annotations) };
        return [`${unit.name} ${identityOf(object)}`, { ...object, metadata }];
      }),
  );
}

for (const name of Object.keys(CLUSTERS)) {
  const charts = chartsOf(synth(name, ARGO));
  needs({ charts }).describe(`the reference cluster ${name}`, () => {
    test('render gives the same objects for all three deliveries', async () => {
      const byFlux = await rendered(name, {});
      expect(Object.keys(byFlux)).toContainEqual(expect.stringContaining('apps/Deployment'));
      expect(await rendered(name, CENTRAL)).toEqual(byFlux);
      expect(await rendered(name, RANCHER)).toEqual(byFlux);
    }, 900_000);

    test('verify finds nothing under Argo CD that it does not under Flux', async () => {
      const findings = async (flags: FleetAppProps) => (await verifyFindings(synth(name, flags))).sort();
      expect(await findings(ARGO)).toEqual(await findings({}));
    }, 900_000);

    test('kustomize builds each release to the objects that review sees, and guards what is protected', async () => {
      const mirror = new Mirror(tempFolder());
      await mirror.start(charts);
      try {
        const cluster = synth(name, { ...ARGO, chartRepository: `http://${mirror.host}/charts` });
        const root = writeTree(cluster);
        for (const { releaseName, namespace, objects, outcome } of (await renderAvailable(cluster)).releases) {
          const apis = outcome.type === 'rendered' ? outcome.request.apiVersions : [];
          const flags = [
            '--enable-helm',
            '--helm-kube-version=1.34.0',
            ...apis.map((api) => `--helm-api-versions=${api}`),
          ];
          const folder = join(root, 'prod/releases', `${releaseName}.${namespace}`);
          const built = parseObjects(
            await run('kustomize', ['build', folder, ...flags], { env: mirror.proxy }),
            folder,
          );
          const lineOf = (object: any, isGuarded: boolean) => `${object.kind} ${object.metadata.name} ${isGuarded}`;
          const hasGuard = ({ metadata }: any) =>
            metadata.annotations?.['argocd.argoproj.io/sync-options'] === 'Prune=false,Delete=false';
          const lasting = ({ metadata }: any) => !/delete/.test(metadata.annotations?.['helm.sh/hook'] ?? '');
          expect(built.map((object) => lineOf(object, hasGuard(object))).sort()).toEqual(
            objects
              .map(({ object }) => object)
              .filter(lasting)
              .map((object) => lineOf(object, hasGuard(object) || isCrd(object)))
              .sort(),
          );
        }
        expect(mirror.outside).toEqual([]);
      } finally {
        mirror.stop();
      }
    }, 900_000);
  });
}
