import { join } from 'node:path';
import { ClusterChart, Release, Unit } from '../../../lib';
import { LocalChart } from '../../../lib/review/chart-files';
import { flotilla } from '../../support/output';
import { FIXTURE_CHARTS } from '../fixtures/shop';
import type { Cluster } from './cluster';
import { type Build, withRealFlux } from './project';

const { files } = new LocalChart(join(FIXTURE_CHARTS, 'hooked-1.0.0'));
/** The chart's hook has no labels, so the patch fails on it. */
const patch = JSON.stringify([{ op: 'replace', path: '/metadata/labels/level', value: 'debug' }]);

const build: Build = (app) => {
  const cluster = new ClusterChart(app, 'prod');
  for (const [name, postRenderStrategy] of [['plain'], ['combined', 'combined']] as const) {
    new Release(new Unit(cluster, name), name, {
      namespace: name,
      chart: { name, files },
      spec: {
        postRenderStrategy,
        postRenderers: [{ kustomize: { patches: [{ target: { kind: 'ConfigMap' }, patch }] } }],
      },
    });
  }
};

withRealFlux('the real Flux, with a patch that would fail on a hook', [], (project, step) => {
  let cluster: Cluster;

  step('installs with the hook unpatched, and fails only where the release asks for hooks to be patched', async () => {
    project.synth(build);
    await project.push();
    cluster = await project.newCluster();
    await cluster.installFlux();
    await cluster.shell('kubectl apply --server-side -f dist/prod/bootstrap/', project.folder);
    const labelsOf = async (name: string) =>
      (await cluster.api.find('v1', 'ConfigMap', name, 'plain'))?.metadata.labels;
    await cluster.until(async () => ((await labelsOf('settings')) ? [] : ['plain is not installed']));
    expect((await labelsOf('settings')).level).toBe('debug');
    expect((await cluster.api.find('v1', 'ConfigMap', 'hook', 'plain')).data).toEqual({ ran: 'yes' });
    const failed = async () =>
      (await cluster.failures()).filter((one) => /^combined: InstallFailed.*replace/s.test(one));
    await cluster.until(async () => ((await failed()).length > 0 ? [] : ['combined has not failed']));
  });

  step('verify says the same', async () => {
    const { stderr, stdout } = await flotilla('verify', join(project.folder, 'dist'));
    expect(stderr).toMatch(/^error: .*units\/combined: .*a post-renderer fails/);
    expect(stdout).toContain('2 releases: 1 error, 0 warnings');
  });
});
