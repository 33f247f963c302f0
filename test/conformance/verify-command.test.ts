import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { flotilla } from '../support/output';
import { chart, FIXTURE_CHARTS, shop } from './fixtures/shop';
import { needs, tempFolder, writeTree } from './support';

const withHelm = needs({ programs: ['helm', 'kustomize'] });

withHelm.describe('flotilla verify', () => {
  const verify = (tree: string, ...args: string[]) =>
    flotilla('verify', tree, '--charts', FIXTURE_CHARTS, '--offline', ...args);

  test('a sound tree ends with 0 and a count', async () => {
    const stdout = '1 cluster, 1 release: 0 errors, 0 warnings, 0 unchecked\n';
    expect(await verify(writeTree(shop()))).toEqual({ status: 0, stdout, stderr: '' });
    expect(await verify(join(writeTree(shop()), 'test'))).toEqual({ status: 0, stdout, stderr: '' });
  });

  test('every fault is told at once, with its cluster', async () => {
    const { status, stderr } = await verify(writeTree(shop({ values: { replica: 1, existingSecret: 'login' } })));
    expect(status).toBe(1);
    expect(stderr.match(/^error: cluster test: units\/shop: /gm)).toHaveLength(2);
  });

  test('an unchecked release is not a pass', async () => {
    const { status, stdout } = await verify(writeTree(shop({ chart: chart('absent') })));
    expect([status, stdout]).toEqual([1, expect.stringContaining('1 unchecked')]);
  });

  test('a warning fails only with --strict', async () => {
    const tree = writeTree(shop({ values: { tuning: { sample: 1 } } }));
    expect([(await verify(tree)).status, (await verify(tree, '--strict')).status]).toEqual([0, 1]);
  });

  test('a tree that lacks a file names it', async () => {
    const tree = writeTree(shop());
    rmSync(join(tree, 'test/units/shop/manifests.yaml'));
    expect(await verify(tree)).toMatchObject({ status: 1, stderr: expect.stringContaining('shop/manifests.yaml') });
  });

  test.each([
    [() => [join(tempFolder(), 'dist')], /is not a folder.*run flotilla synth/s],
    [() => [tempFolder()], /holds no <cluster>\/inventory\.json/],
    [() => [writeTree(shop()), '--cluster', 'tets'], /no cluster "tets".*did you mean "test"/s],
    [() => [writeTree(shop()), '--charts', join(tempFolder(), 'charts')], /is not a folder of charts/],
    [() => [writeTree(shop()), '--kubernetes-version', 'new'], /"new" is not a Kubernetes version/],
  ])('bad arguments are named: %#', async (args, message) => {
    const result = await flotilla('verify', ...args(), '--offline');
    expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
  });
});
