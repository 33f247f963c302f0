import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UNMARKED, UNMARKED_TREE } from '../../compatibility/unmarked';
import { filesIn } from '../../support/folders';
import { RELEASE } from '../flux/cluster';
import { withDriver } from './driver';
import { REAL_FLUX } from './flux';

withDriver(REAL_FLUX, 'the upgrade of a tree with no marks deletes and reinstalls nothing', async (driver) => {
  for (const [path, text] of Object.entries(filesIn(UNMARKED_TREE))) {
    mkdirSync(dirname(join(driver.dist, path)), { recursive: true });
    writeFileSync(join(driver.dist, path), text.replaceAll('mirror.example', driver.project.mirror.host));
  }
  await driver.push();

  driver.synth(UNMARKED);
  const upgrade = await driver.diff();
  expect([upgrade.status, upgrade.changes.filter(({ fate }) => fate)]).toEqual([0, []]);

  // `commit` fails if anything that diff does not name changes its UID.
  const { last: _, ...items } = UNMARKED.items;
  const { status, destructive } = await driver.commit({ ...UNMARKED, items });
  expect([status, destructive]).toMatchObject([
    3,
    [{ change: 'PersistentVolumeClaim web/last goes away', consequence: expect.stringContaining('may be deleted') }],
  ]);
  const { history } = (await driver.cluster.api.find(...RELEASE, 'store', 'web')).status;
  expect(history.map(({ version }: any) => version)).toEqual([2, 1]);

  // The marks have arrived.
  const next = await driver.commit({ units: { data: {}, lone: {} }, items: { settings: items.settings! } });
  const deleted = next.changes.filter(({ fate }) => fate === 'deleted').map(({ subject }) => subject);
  expect(deleted).toEqual(['RoleBinding web/binding', 'StatefulSet web/server']);
});
