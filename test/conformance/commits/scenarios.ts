import { historyOf, type World } from '../../support/commits';
import { type RealEngine, withDriver } from './driver';

/** `FLOTILLA_TEST_SEEDS=4,5` tries other histories. */
export function testRandomCommits(engine: RealEngine): void {
  for (const seed of (process.env.FLOTILLA_TEST_SEEDS ?? '1').split(',').map(Number)) {
    withDriver(engine, `random commits do what diff has said (seed ${seed})`, async (driver) => {
      for (const [index, world] of historyOf(seed, 11, 4).entries()) {
        // The engine never sees every fourth commit, and every third has a release that fails at first.
        if (index % 4 === 2) continue;
        const releases = Object.keys(world.items).filter((id) => world.items[id]?.type === 'release');
        await driver.commit(world, index % 3 === 0 ? releases.at(-1) : undefined);
      }
    });
  }
}

/** The changes that are known to have lost data, or to have left something behind. */
export function testKnownChanges(engine: RealEngine): void {
  withDriver(engine, 'what holds data stays, and all else that leaves is deleted', async (driver) => {
    const { api } = driver.cluster;
    const units: World['units'] = {
      a: {},
      b: {},
      c: {},
      z: {},
      y: { dependsOn: 'z' },
      light: { stateless: true },
      gone: {},
    };
    const items: World['items'] = {
      claim: { type: 'claim', unit: 'a' },
      database: { type: 'database', unit: 'a' },
      binding: { type: 'binding', unit: 'a' },
      space: { type: 'namespace', unit: 'a' },
      stays: { type: 'settings', unit: 'a' },
      beside: { type: 'settings', unit: 'c' },
      moving: { type: 'release', unit: 'c', persistence: true },
      shrinking: { type: 'release', unit: 'b', persistence: true },
      returning: { type: 'release', unit: 'light', persistence: true },
      settings: { type: 'settings', unit: 'y' },
      other: { type: 'settings', unit: 'y' },
      first: { type: 'settings', unit: 'z' },
      server: { type: 'server', unit: 'gone' },
      leftover: { type: 'release', unit: 'gone' },
    };
    await driver.commit({ units, items });
    const { stays, beside, moving, shrinking, returning, settings, other, first } = items as Record<string, any>;
    const { gone: _, ...remaining } = units;
    const next = {
      stays,
      beside,
      other,
      first,
      moving: { ...moving, unit: 'b' },
      shrinking: { ...shrinking, persistence: false },
      settings: { ...settings, unit: 'z' },
    };
    const installed = (await api.find('v1', 'ConfigMap', 'moving', 'web')).metadata.uid;
    const diff = await driver.commit({ units: remaining, items: next });
    expect(diff.status).toBe(3);
    expect(Object.fromEntries(diff.changes.map(({ subject, fate }) => [subject, fate]))).toMatchObject({
      'PersistentVolumeClaim web/claim': 'left',
      'Database web/database': 'left',
      'Namespace space': 'left',
      'RoleBinding web/binding': 'deleted',
      'PersistentVolumeClaim web/shrinking': 'left',
      'CustomResourceDefinition things.shrinking.example.com': 'left',
      'StatefulSet web/server': 'left',
      'PersistentVolumeClaim web/returning': 'left',
    });
    expect((await api.find('v1', 'ConfigMap', 'moving', 'web')).metadata.uid).toBe(installed);
    const server = await api.find('apps/v1', 'StatefulSet', 'server', 'web');
    expect(server.spec.persistentVolumeClaimRetentionPolicy.whenDeleted).toBe('Retain');
    await driver.cluster.until(async () => [
      ...((await api.find('v1', 'ConfigMap', 'settings', 'web')) ? [] : ['the moved ConfigMap']),
      ...(await engine.unhealthy(driver.cluster)),
    ]);

    // The install fails over the PVC that the release has left.
    await driver.commit({ units: remaining, items: { ...next, returning } }, 'returning');

    const removals = diff.changes.filter(
      ({ subject }) => /leftover|claim$|database$/.test(subject) && !/Repo/.test(subject),
    );
    expect(removals).toHaveLength(3);
    await driver.cluster.shell(removals.map(({ removal }) => removal).join('\n'), driver.project.folder);
    const left = [...(await driver.live()).keys()];
    expect(left.filter((subject) => /leftover|web\/claim$|web\/database$/.test(subject))).toEqual([]);
  });
}
