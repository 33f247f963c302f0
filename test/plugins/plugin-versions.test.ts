import { join } from 'node:path';
import { Fleet, type FleetPlugins, type FleetProps } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';
import { ALL_PLUGINS, CEPH, fleetWith, KURATOR_PLUGINS } from '../support/plugins';

const KEYS = ['metric', 'grafana', 'policy', 'backup', 'distributedStorage'] as const;
const only = (plugins: FleetPlugins, keys: readonly string[] = KEYS): FleetPlugins =>
  Object.fromEntries(keys.map((key) => [key, plugins[key]]));
const chartsIn = (...inventories: any[]) =>
  inventories.flatMap(({ releases }) => releases.map(({ chart, version }) => `${chart} ${version}`)).sort();
const charts = (plugins: FleetPlugins, more?: Partial<FleetProps>) => {
  const { b: _, ...trees } = fleetWith(plugins, more);
  return chartsIn(...Object.values(trees).map(({ inventory }) => inventory));
};

const KURATOR_CHARTS = [
  'grafana 8.2.33',
  'kube-prometheus 8.9.1',
  'kyverno 3.0.0',
  'kyverno-policies 3.0.0',
  'rook-ceph v1.11.11',
  'rook-ceph-cluster v1.11.11',
  'thanos 12.5.1',
  'velero 5.0.2',
];

describe("the plugins' charts", () => {
  test('are maintained ones by default, with nothing of Bitnami and no advisory', () => {
    const trees = Object.values(fleetWith(only(ALL_PLUGINS)));
    expect(charts(only(ALL_PLUGINS)).filter((chart) => KURATOR_CHARTS.includes(chart))).toEqual([]);
    expect(trees.flatMap(({ files }) => [...files.values()]).join()).not.toContain('bitnami');
    expect(formatDiagnostics(trees.flatMap(({ diagnostics }) => diagnostics))).toBe('');
  });

  test("are Kurator's when asked for, by the prop or by each version", () => {
    expect(charts(only(KURATOR_PLUGINS))).toEqual(KURATOR_CHARTS);
    const pins = Object.fromEntries(KURATOR_CHARTS.map((chart) => chart.split(' ')));
    expect(charts(only(ALL_PLUGINS), { defaults: { charts: pins } })).toEqual(KURATOR_CHARTS);
  });

  test("are Kurator's when its releases are taken over, unless a plugin says otherwise", () => {
    const more = { kuratorReleaseNames: true };
    expect(charts(only(ALL_PLUGINS), more)).toEqual(KURATOR_CHARTS);
    expect(charts({ grafana: { kuratorVersions: false } }, more)).toEqual(['grafana 12.11.1']);
  });

  test.each([
    [{}, KURATOR_CHARTS],
    [{ kuratorVersions: false }, charts(only(ALL_PLUGINS))],
  ])('of a Kurator file whose plugins have %j are %j', async (more, expected) => {
    const plugin = Object.fromEntries(KEYS.map((key) => [key, { ...ALL_PLUGINS[key], ...more }]));
    const spec = { clusters: [{ name: 'a' }, { name: 'b' }], plugin };
    const file = { apiVersion: 'fleet.kurator.dev/v1alpha1', kind: 'Fleet', metadata: { name: 'f' }, spec };
    const folder = folderWith({ 'fleet.yaml': JSON.stringify(file) });
    expect((await flotilla('synth', join(folder, 'fleet.yaml'), '--out', join(folder, 'dist'))).status).toBe(0);
    const inventories = ['a', 'hub'].map((name) => require(join(folder, 'dist', name, 'inventory.json')));
    expect(chartsIn(...inventories)).toEqual(expected);
  });
});

describe('the gate', () => {
  const tree = (plugins: FleetPlugins) => {
    const out = join(folderWith(), 'dist');
    synthTo(out, (app) => new Fleet(app, 'fleet', { clusters: [{ name: 'a' }, { name: 'b' }], plugins }));
    return out;
  };
  const diff = (before: FleetPlugins, after: FleetPlugins, ...flags: string[]) =>
    flotilla('diff', tree(before), tree(after), '--no-render', ...flags);

  test.each([
    ['metric', /prometheus changes its chart from kube-prometheus to kube-prometheus-stack/],
    ['metric', /thanos changes its chart from oci:\S+bitnamicharts\/thanos to https:/],
    ['grafana', /grafana changes its chart from oci:\S+bitnamicharts\/grafana to https:/],
    ['policy', /skips versions: chart kyverno 3.0.0 -> /],
    ['policy', /skips versions: chart kyverno-policies 3.0.0 -> /],
    ['backup', /skips versions: chart velero 5.0.2 -> /],
    ['distributedStorage', /skips versions: chart rook-ceph v1.11.11 -> /],
    ['distributedStorage', /skips versions: chart rook-ceph-cluster v1.11.11 -> /],
  ])('stops when the default of %s moves a release: %s', async (key, says) => {
    const { status, stdout } = await diff(only(KURATOR_PLUGINS, [key]), only(ALL_PLUGINS, [key]));
    expect([status, stdout]).toEqual([3, expect.stringMatching(says)]);
    expect(stdout).toContain('kuratorVersions: true');
  });

  test.each([
    ['1.11.11', '1.12.11', 0],
    ['1.11.11', '1.13.10', 3],
    ['1.18.11', '1.19.10', 0],
    ['1.18.11', '1.20.6', 3],
    ['1.19.4', '1.20.6', 3],
    ['1.19.10', '1.20.6', 0],
    ['1.20.6', '1.22.0', 3],
    ['1.20.6', '2.0.0', 3],
  ])('gives Rook from %s to %s the status %d', async (from, to, status) => {
    const rook = (version: string) => ({ distributedStorage: { ...CEPH, chart: { version } } });
    expect((await diff(rook(from), rook(to))).status).toBe(status);
  });

  test('passes a chart that only moves to another repository', async () => {
    const chart = { repository: 'oci://mirror.example.com' };
    expect((await diff({ grafana: {} }, { grafana: { chart } })).status).toBe(0);
  });
});
