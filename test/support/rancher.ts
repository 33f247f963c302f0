import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import type { FleetApp, FleetAppProps } from '../../lib';
import { FLAGS_VARIABLE } from '../../lib/delivery/fleet-app-props';
import type { ClusterTree } from '../../lib/engines/cluster-tree';
import { identityOf } from '../../lib/kernel/kubernetes';
import { synthApp } from '../../lib/testing';
import { folderWith } from './folders';

export const RANCHER = { delivery: 'rancher-fleet', gitUrl: 'https://git.example.com/platform.git' } as const;

/** An app's tree for Rancher Fleet, in memory. */
export function deliverByRancher(build: (app: FleetApp) => void, props: FleetAppProps = {}) {
  const clusters = synthApp(build, { ...RANCHER, ...props });
  const files = Object.fromEntries([...(clusters[0]?.files ?? [])].map(([path, text]) => [path, text.toString()]));
  return {
    clusters,
    files,
    paths: (folder: string) =>
      Object.keys(files).flatMap((path) => (path.startsWith(folder) ? path.slice(folder.length) : [])),
    yaml: (path: string) => parse(files[path] ?? ''),
    fleetYaml: (bundle: string) => parse(files[`bundles/${bundle}/fleet.yaml`] ?? ''),
    objects: (name: string) => parseAllDocuments(files[`objects/${name}.yaml`] ?? '').map((one) => one.toJS()),
  };
}

/** An object without the annotations by which each engine is told to keep it. */
function withoutKeep(object: any) {
  const {
    'helm.sh/resource-policy': _helm,
    'kustomize.toolkit.fluxcd.io/prune': _flux,
    ...annotations
  } = object.metadata.annotations ?? {};
  return { ...object, metadata: { ...object.metadata, annotations } };
}

/** The example fleet, delivered by Rancher Fleet, in a repository's dist/. */
export function exampleRepository(flags = {}): string {
  const root = folderWith();
  const quiet = jest.spyOn(console, 'error').mockImplementation();
  process.env[FLAGS_VARIABLE] = JSON.stringify({ ...RANCHER, ...flags, outdir: join(root, 'dist') });
  jest.isolateModules(() => require('../../main'));
  delete process.env[FLAGS_VARIABLE];
  quiet.mockRestore();
  return root;
}

export const objectsOf = (tree: ClusterTree): any[] =>
  tree.units.flatMap((unit) => unit.objects.map(({ object }) => object));
export const sorted = (objects: any[]) =>
  objects.map(withoutKeep).sort((a, b) => identityOf(a).localeCompare(identityOf(b)));
export const manifestsOf = (tree: ClusterTree) =>
  sorted(objectsOf(tree).filter(({ apiVersion }) => !apiVersion.includes('fluxcd.io')));
