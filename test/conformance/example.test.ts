import { join } from 'node:path';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { clusterDirectories, readClusterTree } from '../../lib/review/tree';
import { checkCluster } from '../../lib/review/verify';
import { API_SERVER, FLUX_FLOOR, install, needs, withApiServer } from './support';
import { renderer } from './support/render';

const trees = clusterDirectories(join(__dirname, '../../dist')).map((folder) => readClusterTree(folder));

describe.each(trees)('dist/$name', (tree) => {
  const charts = tree.inventory.releases
    .filter(({ repository }) => repository)
    .map(({ chart, version }) => ({ name: chart, version }));

  needs({ charts }).test('flotilla verify is clean', async () => {
    expect(formatDiagnostics(await checkCluster(await renderer.render(tree), renderer))).toBe('');
  });

  for (const [flux, folder] of [
    ['the newest Flux', ''],
    ['Flux 2.3, and deletionPolicy,', FLUX_FLOOR],
  ]) {
    needs({ data: true, programs: [...API_SERVER, 'helm', 'kustomize'] }).test(
      `an API server with the CRDs of ${flux} accepts it unit by unit`,
      async () => {
        const rendered = await renderer.render(tree);
        const { problems, applied } = await withApiServer((server) => install(rendered, server, folder));
        expect(problems).toEqual([]);
        expect(applied).toBeGreaterThan(tree.units.length);
      },
    );
  }
});
