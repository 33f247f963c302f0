import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pinnedCharts } from '../charts/clusters';
import { fetch } from '../charts/commands';
import { ROOT, recordCharts } from '../charts/records';
import { ShopRepository } from './fixtures/repositories';
import { needs, tempFolder } from './support';
import { CHARTS } from './support/needs';

needs({ charts: pinnedCharts() }).test('npm run charts:record would change nothing', async () => {
  const files = await recordCharts({ charts: CHARTS, cache: join(ROOT, 'node_modules/.cache/flotilla-renders') });
  expect(Object.keys(files).filter((path) => readFileSync(join(ROOT, path), 'utf8') !== files[path])).toEqual([]);
});

needs({ programs: ['helm'] }).test(
  'charts:fetch pulls what a folder lacks, and names what it cannot have',
  async () => {
    const repository = await new ShopRepository().start();
    const log = jest.spyOn(console, 'log').mockImplementation(() => {});
    try {
      for (const version of ['1.0.0', '1.2.0']) repository.publish(version);
      const folder = tempFolder([['shop-1.0.0/Chart.yaml', '']]);
      const wanted = ['1.0.0', '1.2.0', '9.0.0'].map((version) => ({
        repository: repository.url,
        name: 'shop',
        version,
      }));
      expect(await fetch(folder, undefined, wanted)).toEqual([
        expect.stringContaining('shop-9.0.0 could not be pulled'),
      ]);
      expect(readdirSync(folder)).toEqual(['shop-1.0.0', 'shop-1.2.0.tgz']);
      expect(readFileSync(join(folder, 'shop-1.2.0.tgz'))).toEqual(
        readFileSync(join(repository.folder, 'shop-1.2.0.tgz')),
      );
    } finally {
      log.mockRestore();
      await repository.stop();
    }
  },
);
