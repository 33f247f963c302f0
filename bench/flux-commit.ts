// From a push to Ready under the real Flux, in wall seconds. It runs under jest, whose tests have the cluster.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterChart, type FleetApp, Unit } from '../lib';
import { run } from '../lib/review/programs';
import { withRealFlux } from '../test/conformance/flux/project';
import { OBJECTS } from '../test/support/commits';

const seconds: Record<string, number> = {};

for (const others of [0, 999]) {
  withRealFlux(`with ${others} other clusters`, [], (project, step) => {
    step('a commit gets to Ready', async () => {
      const { folder, mirror } = project;
      if (others > 0) await run(process.execPath, [`${__dirname}/fleet-app.mjs`, `${others}`, 'dist'], { cwd: folder });
      const commit = async (value: number) => {
        const build = (app: FleetApp) => {
          const chart = new ClusterChart(app, 'prod');
          new Unit(chart, 'web').add(OBJECTS.namespace('web'));
          for (const name of ['a', 'b', 'c'])
            new Unit(chart, name).add({ ...OBJECTS.settings(name), data: { value: `${value}` } });
        };
        project.synth(build, { gitUrl: `http://${mirror.host}/fleet.git`, gitPath: 'dist', clusters: ['prod'] });
        const revision = await project.push();
        // As a git server keeps its objects.
        await run('git', ['repack', '-dq'], { cwd: folder });
        return revision;
      };
      const cluster = await project.newCluster();
      await cluster.installFlux({ concurrent: '50' });
      const first = await commit(0);
      await cluster.shell(
        `kubectl apply --server-side -f dist/prod/bootstrap/
         kubectl -n flux-system patch gitrepository flux-system --type=merge -p '{"spec":{"interval":"1h"}}'`,
        folder,
      );
      await cluster.reconciled(project.units('prod'), first);
      const times = [];
      for (const value of [1, 2, 3]) {
        const revision = await commit(value);
        const start = performance.now();
        // As a webhook does.
        const source = await cluster.api.find(
          'source.toolkit.fluxcd.io/v1',
          'GitRepository',
          'flux-system',
          'flux-system',
        );
        await cluster.api.patch(source, { metadata: { annotations: { 'reconcile.fluxcd.io/requestedAt': revision } } });
        while ((await cluster.pending(project.units('prod'), revision)).length > 0) await sleep(200);
        times.push((performance.now() - start) / 1000);
      }
      seconds[others + 1] = times.sort((a, b) => a - b)[1] ?? 0;
      writeFileSync(String(process.env.FLOTILLA_BENCH_RESULT), JSON.stringify(seconds));
    });
  });
}
