import { parse, parseAllDocuments } from 'yaml';
import type { FleetApp, FleetAppProps } from '../../lib';
import { synthApp } from '../../lib/testing';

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
export function withoutKeep(object: any) {
  const {
    'helm.sh/resource-policy': _helm,
    'kustomize.toolkit.fluxcd.io/prune': _flux,
    ...annotations
  } = object.metadata.annotations ?? {};
  return { ...object, metadata: { ...object.metadata, annotations } };
}
