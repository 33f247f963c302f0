// The promises, held against the model of each engine. test/conformance/commits holds the model to the real ones.
import { join } from 'node:path';
import { describeObject } from '../../lib/kernel/kubernetes';
import type { TreeDiff } from '../../lib/review/diff/model';
import { buildOf, contentOf, historyOf, type World } from '../support/commits';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';

const firstRelease = ({ items }: World, name: string) =>
  Object.keys(items).find((id) => items[id]?.type === 'release' && items[id].unit === name);

describe.each(['flux', 'rancher-fleet'] as const)('random commits under %s', (delivery) => {
  function treeOf(world: World): string {
    const out = join(folderWith(), 'dist');
    expect(synthTo(out, buildOf(world), { delivery }).stderr).not.toMatch(/^error/m);
    return out;
  }

  test.each([1, 2, 3])('seed %i: no protected object is deleted, and all else that leaves is told', async (seed) => {
    const history = historyOf(seed, 10, 3);
    const trees = history.map(treeOf);
    const fates = new Set<string | undefined>();
    for (const [from, before] of history.entries()) {
      // The second is a cluster that has skipped a commit.
      for (const to of [from + 1, from + 2].filter((index) => index < history.length)) {
        const after = history[to] as World;
        const { stdout, status } = await flotilla('diff', trees[from]!, trees[to]!, '--format', 'json');
        const { changes, destructive }: TreeDiff = JSON.parse(stdout);
        for (const [id, { type, unit }] of Object.entries(before.items)) {
          const own = contentOf({ ...before, items: { [id]: before.items[id]! } })[0]!;
          const subject = type === 'release' ? `HelmRelease web/${id}` : describeObject(own.object);
          const { fate, removal } = changes.find((one) => one.subject === subject && one.fate) ?? {};
          const home = after.items[id]?.unit;
          const isGated = status === 3 && destructive.some((one) => one.unit === unit);
          const isData = type === 'release' ? !before.units[unit]?.stateless : own.isProtected;
          // A unit's first release has the bundle of the unit's name, which its objects have while it has no release.
          const isRearranged = delivery === 'rancher-fleet' && firstRelease(before, unit) !== firstRelease(after, unit);
          const expected = () => {
            if (home === unit && !isRearranged) return [undefined];
            if (home === unit) return [undefined, 'moved', ...(isGated && !isData ? ['maybe-deleted'] : [])];
            if (home) return isData ? ['moved'] : isGated ? ['moved', 'maybe-deleted'] : ['moved'];
            if (isData) return isGated || type === 'namespace' ? ['left'] : [];
            // It stays only with a whole unit that is left running.
            if (isGated && isRearranged) return ['deleted', 'left', 'maybe-deleted'];
            return after.units[unit] || !isGated ? ['deleted'] : ['deleted', 'left'];
          };
          expect(expected().map((one) => `${from}..${to} ${subject} ${one}`)).toContain(
            `${from}..${to} ${subject} ${fate}`,
          );
          if (fate === 'left') expect(removal).toContain(id);
          fates.add(fate);
        }
      }
    }
    expect([...fates]).toEqual(expect.arrayContaining([undefined, 'deleted', 'left', 'moved']));
  });
});
