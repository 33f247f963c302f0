import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { CLUSTER_LABEL } from '../../../lib/rancher/names';
import { savedObjects } from '../../support/bundles';
import { folderWith } from '../../support/folders';
import { flotilla } from '../../support/output';
import type { Deployment, RealFleet } from './real-fleet';

/** What an engine, or our data protection, notes on an object. */
const MARK =
  /^(objectset\.rio\.cattle\.io|(helm|kustomize)\.toolkit\.fluxcd\.io|flotilla)\/|^helm\.sh\/resource-policy$/;

export interface Comparison {
  /** How many bundles Fleet deploys of the original, each cluster's counted, and their objects. */
  deployments: number;
  objects: number;
  /** By delivery: synth's errors, or the objects that are missing, extra or different. */
  faults: Record<string, string[]>;
}

/** Fleet's own objects for a checkout, beside ours: rendered for Flux, and as Fleet deploys our bundles. */
export async function compareWithFleet(fleet: RealFleet, checkout: string, given: readonly any[]): Promise<Comparison> {
  const labelled = ({ metadata, ...rest }: any) => ({
    ...rest,
    metadata: { ...metadata, labels: { ...metadata.labels, [CLUSTER_LABEL]: metadata.name } },
  });
  const clusters = await fleet.workspaceWith(given.filter(({ kind }) => kind === 'Cluster').map(labelled));
  const { namespace } = clusters[0].metadata;
  const repos = given
    .filter(({ kind }) => kind === 'GitRepo')
    .map((repo) => ({ ...repo, metadata: { ...repo.metadata, namespace } }));
  const inputs = [checkout, savedObjects([...clusters, ...repos])];
  const original: Deployment[] = [];
  for (const { metadata, spec } of repos) {
    original.push(
      ...(await fleet.deploy(checkout, namespace, spec.paths, { name: metadata.name, targets: spec.targets })),
    );
  }

  const faults: Comparison['faults'] = {};
  for (const delivery of ['flux', 'rancher-fleet']) {
    const out = join(folderWith(), 'dist');
    const locked = delivery === 'flux' ? await flotilla('lock', ...inputs) : undefined;
    const { status, stderr } = locked?.status
      ? locked
      : await flotilla('synth', ...inputs, '--delivery', delivery, '--out', out);
    faults[delivery] = stderr.split('\n').filter((line) => line.startsWith('error'));
    if (status !== 0) continue;
    const delivered = delivery === 'flux' ? [] : await fleet.deploy(out, namespace, ['bundles']);
    for (const { metadata } of clusters) {
      const ours = delivery === 'flux' ? await rendered(out, metadata.name) : objectsOn(metadata.name, delivered);
      faults[delivery].push(
        ...differences(objectsOn(metadata.name, original), ours).map((line) => `${metadata.name}: ${line}`),
      );
    }
  }
  return { deployments: original.length, objects: original.flatMap(({ objects }) => objects).length, faults };
}

async function rendered(out: string, cluster: string): Promise<any[]> {
  const { stdout, stderr, status } = await flotilla(
    'render',
    out,
    '--cluster',
    cluster,
    '--cache',
    join(out, '../cache'),
  );
  expect([status, stderr]).toEqual([0, expect.any(String)]);
  const isMeans = ({ apiVersion, metadata }: any) =>
    apiVersion.includes('.toolkit.fluxcd.io/') || metadata.name.endsWith('-bundle-values');
  return loadAll(stdout).filter((object: any) => object && !isMeans(object));
}

/** A dry run gives no object the release's namespace. */
function objectsOn(cluster: string, deployments: readonly Deployment[]): any[] {
  return deployments
    .filter((one) => one.cluster === cluster)
    .flatMap(({ objects, options }) =>
      objects.map((object) => ({
        ...object,
        defaultNamespace: options.namespace ?? options.defaultNamespace ?? 'default',
      })),
    );
}

/** A Secret's data goes to the secrets folder, and Fleet makes a bundle's namespace without an object. */
function differences(theirs: readonly any[], ours: readonly any[]): string[] {
  const namespaceOf = (object: any) => object.metadata.namespace || object.defaultNamespace;
  const name = (object: any) => `${object.kind} ${namespaceOf(object)}/${object.metadata.name}`;
  const left = ours.filter(({ kind }) => kind !== 'Secret');
  const lines = theirs
    .filter(({ kind }) => kind !== 'Secret')
    .flatMap((object) => {
      const namesakes = left.filter(
        ({ kind, metadata }) => kind === object.kind && metadata.name === object.metadata.name,
      );
      // We write no namespace on a kind that has none.
      const found =
        namesakes.find((one) => namespaceOf(one) === namespaceOf(object)) ??
        namesakes.find((one) => !one.metadata.namespace);
      if (!found) return `${name(object)} is missing`;
      left.splice(left.indexOf(found), 1);
      const path = firstDifference(contentOf(object), contentOf(found));
      return path === undefined ? [] : `${name(object)} differs at ${path}`;
    });
  return [...lines, ...left.filter(({ kind }) => kind !== 'Namespace').map((object) => `${name(object)} is extra`)];
}

function contentOf({ metadata, defaultNamespace, ...rest }: any) {
  const own = (map: object) => Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !MARK.test(key)));
  return {
    ...rest,
    metadata: {
      ...metadata,
      namespace: undefined,
      labels: own(metadata.labels),
      annotations: own(metadata.annotations),
    },
  };
}

/** To an API server, a null field is an absent one. `helm template` ends a text at the end of a file with a line break. */
function firstDifference(a: any, b: any, path = ''): string | undefined {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) {
    return (a ?? null) === (b ?? null) || (typeof a === 'string' && `${a}\n` === b)
      ? undefined
      : `${path}: ${JSON.stringify(a)?.slice(0, 100)} and ${JSON.stringify(b)?.slice(0, 100)}`;
  }
  return Object.keys({ ...a, ...b })
    .map((key) => firstDifference(a[key], b[key], `${path}.${key}`))
    .find(Boolean);
}
