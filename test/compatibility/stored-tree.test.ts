// fixtures/format-1 holds trees as users have them in git. They are never written again: a new format gets a new folder.
import { join } from 'node:path';
import { ClusterChart, type TracingModuleProps } from '../../lib';
import { buildOf } from '../support/commits';
import { filesIn, folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';
import { UNMARKED, UNMARKED_TREE } from './unmarked';

/** What the stored trees were made from. */
const STORED: TracingModuleProps = { type: 'tempo', tempo: { retentionTime: '7d' }, minio: { storageSize: '10Gi' } };

describe.each(['flux', 'rancher-fleet'] as const)('a tree of format 1 for %s', (delivery) => {
  const stored = join(__dirname, 'fixtures/format-1', delivery);

  /** Today's tree, written over a copy of the stored one as it is in a user's repository. */
  async function diffTo(tracing?: TracingModuleProps) {
    const out = folderWith(filesIn(stored));
    const written = synthTo(out, (app) => new ClusterChart(app, 'prod', { modules: { tracing } }), { delivery });
    expect(written.status).toBe(0);
    return flotilla('diff', stored, out, '--all');
  }

  test('an upgrade alone destroys nothing, and a changed value shows', async () => {
    const { status, stdout, stderr } = await diffTo({ ...STORED, tempo: { retentionTime: '8d' } });
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/block_retention.* "?168h"? -> "?192h/);
  });

  test('the gate knows what held data, and what was guarded', async () => {
    expect(await diffTo()).toMatchObject({ status: 3, stdout: expect.stringContaining('prod/minio-tracing') });
    expect(await diffTo({ ...STORED, minio: { storageSize: '20Gi' } })).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('10Gi'),
    });
  });

  test('the other commands read it', async () => {
    expect((await flotilla('images', stored, '--no-render')).stdout).toContain('grafana/tempo:2.10.7');
    expect((await flotilla('graph', 'prod', stored)).stdout).toContain('[("minio-tracing")]');
    expect((await flotilla('secrets', 'list', stored)).stdout).toContain('tracing/minio-tracing-root');
  });
});

describe('a tree whose objects carry no mark', () => {
  async function diffWithout(id?: string) {
    const items = Object.fromEntries(Object.entries(UNMARKED.items).filter(([key]) => key !== id));
    const out = folderWith(filesIn(UNMARKED_TREE));
    const mirror = { gitUrl: 'http://mirror.example/fleet.git', chartRepository: 'http://mirror.example/charts' };
    expect(synthTo(out, buildOf({ ...UNMARKED, items }), mirror).status).toBe(0);
    return flotilla('diff', UNMARKED_TREE, out, '--all');
  }

  test('is upgraded with nothing to acknowledge', async () => expect((await diffWithout()).status).toBe(0));

  test.each([
    ['last', /Claim web\/last goes away\n {2}It may be deleted, and with it its volume.*two commits/s],
    ['database', /Database web\/database goes away\n {2}It may be deleted/],
    ['store', /It is uninstalled\. What its chart does not keep is deleted, PVCs included/],
  ])('has no protection for %s in the commit of the upgrade, and the gate says so', async (id, says) => {
    expect(await diffWithout(id)).toMatchObject({ status: 3, stdout: expect.stringMatching(says) });
  });
});
