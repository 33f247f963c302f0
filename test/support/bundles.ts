import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { type BundleConfig, ClusterChart, type ClusterChartProps, type FleetAppProps } from '../../lib';
import { ConfigError, type Diagnostic, formatDiagnostics, isError, Reporter } from '../../lib/base/diagnostics';
import { toYaml, toYamlDocuments } from '../../lib/base/yaml/writer';
import { engineOf } from '../../lib/engines/engines';
import { readInputs } from '../../lib/formats/inputs';
import { fleetRecordsOf } from '../../lib/rancher/records';
import { type SynthesizedCluster, synthApp, synthCluster } from '../../lib/testing';
import { folderWith } from './folders';

export const CHART = { repo: 'https://charts.example.com', chart: 'shop', version: '1.0.0' };

export const fleetObject = (kind: string, name: string, spec?: object, metadata: object = {}): any => ({
  apiVersion: 'fleet.cattle.io/v1alpha1',
  kind,
  metadata: { name, ...metadata },
  spec,
});
export const clusterObject = (name: string, labels: object = {}, spec?: object, metadata: object = {}) =>
  fleetObject('Cluster', name, spec, { labels, ...metadata });
export const gitRepo = (spec: object = {}, metadata: object = {}) =>
  fleetObject('GitRepo', 'infra', { targets: [{ clusterSelector: {} }], ...spec }, metadata);
export const configMap = (name: string, data: object = {}, metadata: object = {}): any => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

export const A_AND_B = [clusterObject('a', { env: 'prod', host: 'a.example.com' }), clusterObject('b', { env: 'dev' })];

type Files = Record<string, string | object>;

/** A folder of files, each given as its text or as data. */
export function treeWith(files: Files): string {
  const text = (content: any) => (typeof content === 'string' || Buffer.isBuffer(content) ? content : toYaml(content));
  return folderWith(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, text(content)])));
}

export function savedObjects(objects: readonly any[]): string {
  return join(folderWith({ 'objects.yaml': toYamlDocuments(objects) }), 'objects.yaml');
}

/** What `flotilla synth` makes of folders and Fleet's objects, in memory. Bad input throws a `ConfigError`. */
export async function synthFolder(
  folders: string | string[] | Files,
  objects: readonly any[] = A_AND_B,
  props: FleetAppProps = {},
) {
  const paths = typeof folders === 'string' || Array.isArray(folders) ? [folders].flat() : [treeWith(folders)];
  if (objects.length > 0) paths.push(savedObjects(objects));
  const read: Diagnostic[] = [];
  const plans: any[] = [];
  const options = { engine: engineOf(props.delivery), onRollout: (plan: unknown) => void plans.push(plan) };
  const inputs = await readInputs(paths, options, new Reporter((diagnostic) => read.push(diagnostic)));
  if (read.some(isError)) throw new ConfigError(read);
  const all = synthApp((app) => {
    for (const diagnostic of read) app.report.forward(diagnostic);
    fleetRecordsOf(app).rollouts.push(...plans);
    for (const { name, props: own, locate } of inputs) {
      app.addCluster(name, (scope) => new ClusterChart(scope, name, own), { locate });
    }
  }, props);
  const files = Object.fromEntries([...(all[0]?.files ?? [])].map(([path, text]) => [path, text.toString()]));
  return {
    clusters: Object.fromEntries(all.map((cluster) => [cluster.name, cluster])),
    files,
    documents: (path: string): any[] => parseAllDocuments(files[path] ?? '').map((one) => one.toJS()),
    warnings: formatDiagnostics(all.flatMap((cluster) => cluster.warnings)),
  };
}

/** A cluster named `test` with one bundle, `shop`. */
export function synthBundle(bundle: BundleConfig, files?: Files, props: ClusterChartProps = {}): SynthesizedCluster {
  return synthCluster({ ...props, bundles: { shop: { path: files && treeWith(files), ...bundle }, ...props.bundles } });
}

export const warningsOf = (cluster: SynthesizedCluster) => formatDiagnostics(cluster.warnings);
export const bundlesOf = (cluster: SynthesizedCluster) =>
  cluster.inventory.units.flatMap(({ name }) => name.match(/^bundle-(.*)/)?.[1] ?? []).sort();
export const namesOf = (cluster: SynthesizedCluster, kind = 'ConfigMap') =>
  cluster.all(kind).map(({ metadata }) => metadata.name);
export const releaseOf = (cluster: SynthesizedCluster): any => cluster.all('HelmRelease')[0]?.spec;

/** A unit's Flux Kustomization. */
export function kustomizationOf(cluster: SynthesizedCluster, unit = 'bundle-shop'): any {
  return [...cluster.files]
    .filter(([path]) => path.startsWith(`${cluster.name}/flux/`))
    .flatMap(([, text]) => parseAllDocuments(text.toString()).map((one) => one.toJS()))
    .find(({ metadata }) => metadata?.name === unit || metadata?.name === `flotilla-${unit}`);
}
