// What the real charts render for the reference clusters, cut down to what components claim about them.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { byKey } from '../../lib/base/sorting';
import { definedApi, isCrd } from '../../lib/kernel/kubernetes';
import { imageReferencesOf } from '../../lib/review/image-references';
import { podSpecsOf } from '../../lib/review/objects';
import type { Installed, RenderedCluster, RenderedRelease } from '../../lib/review/rendered-cluster';
import { type RendererOptions, withRenderer } from '../../lib/review/renderer';
import { readClusterTree } from '../../lib/review/tree';
import type { SynthesizedCluster } from '../../lib/testing';
import { CLUSTER_NAMES, chartsWithOneRepository, pinnedCharts, referenceCluster } from './clusters';
import { factsText } from './facts';

export const ROOT = join(__dirname, '../..');
export const RECORDS = 'test/charts/records';
export const FACTS = 'lib/components/chart-records.json';
export const REPOSITORIES = 'lib/init/chart-repositories.json';

const fileOf = ({ name, version }: any) => `${RECORDS}/${name}-${version}.jsonl`;
const stored = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const linesOf = (text: string): any[] =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function render(cluster: SynthesizedCluster, options: Partial<RendererOptions>): Promise<RenderedCluster> {
  const folder = mkdtempSync(join(tmpdir(), 'flotilla-records-'));
  try {
    for (const [path, content] of cluster.files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
    const tree = readClusterTree(join(folder, cluster.name));
    return await withRenderer({ ...options, offline: true, kubernetesVersion: '1.34.0' }, (one) => one.render(tree));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The number behind a Service's `targetPort`. A name stays unknown where an operator makes the pods. */
function podPortOf({ spec: { selector = {} } }: any, { port, targetPort = port }: any, objects: readonly any[]) {
  if (typeof targetPort === 'number') return targetPort;
  return objects
    .flatMap(({ object }) => object.spec?.template ?? [])
    .filter(({ metadata }) => Object.entries(selector).every(([key, value]) => metadata?.labels?.[key] === value))
    .flatMap(({ spec }) => spec.containers.flatMap(({ ports }) => ports ?? []))
    .find(({ name }) => name === targetPort)?.containerPort;
}

function recordOf({ object, step }: Installed, beside: readonly Installed[]) {
  const { apiVersion, kind, metadata, spec } = object as any;
  const [pod]: any[] = podSpecsOf(object);
  const images = [...new Set(imageReferencesOf(object).map(({ image }) => image))].sort();
  return {
    step: step === 'template' ? undefined : step,
    apiVersion,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    defines: isCrd(object) ? definedApi(object) : kind === 'APIService' ? spec.group : undefined,
    headless: (kind === 'Service' && spec.clusterIP === 'None') || undefined,
    ports:
      kind === 'Service'
        ? spec.ports?.map((one) => ({
            name: one.name,
            port: one.port,
            targetPort: podPortOf(object, one, beside) ?? one.targetPort,
          }))
        : undefined,
    containers: pod && [...pod.containers, ...(pod.initContainers ?? [])].map(({ name }) => name),
    images: images.length > 0 ? images : undefined,
  };
}

function objectOf({ apiVersion, kind, namespace, name, defines, headless, ports, containers, images }: any): any {
  const [group, defined] = defines?.split('/') ?? [];
  const template = containers && { spec: { containers: containers.map((one) => ({ name: one })) } };
  return {
    apiVersion,
    kind,
    metadata: { namespace, name },
    spec: { group, names: { kind: defined }, clusterIP: headless && 'None', ports, template },
    images: images?.map((image) => ({ image })),
  };
}

/** The text of every generated file, by its path in the repository. It takes helm, kustomize and the whole charts. */
export async function recordCharts(options: Partial<RendererOptions>): Promise<Record<string, string>> {
  const files: Record<string, string> = { [REPOSITORIES]: repositoriesText() };
  for (const cluster of CLUSTER_NAMES) {
    for (const release of (await render(referenceCluster(cluster), options)).releases) {
      if (release.outcome.type !== 'rendered') throw new Error(`${release.name}: ${release.outcome.reason}`);
      const lines = release.objects.map(
        (one) => `${JSON.stringify({ of: `${cluster}/${release.name}`, ...recordOf(one, release.objects) })}\n`,
      );
      files[fileOf(release.source)] = (files[fileOf(release.source)] ?? '') + lines.sort().join('');
    }
  }
  return { ...files, [FACTS]: recordedFacts((path) => files[path]!) };
}

export function recordedFacts(textOf = stored): string {
  return factsText(pinnedCharts(), (chart) => linesOf(textOf(fileOf(chart))));
}

export function repositoriesText(): string {
  const entries = chartsWithOneRepository().map(({ name, repository }) => [name, repository] as const);
  return `${JSON.stringify(Object.fromEntries(entries.sort(byKey)), undefined, 2)}\n`;
}

/** A reference cluster with its charts' objects taken from the records. It takes Node alone. */
export async function replay(name: string, cluster = referenceCluster(name)): Promise<RenderedCluster> {
  const bare = await render(cluster, {});
  const releases = bare.releases.map((unrendered) => {
    const objects: Installed[] = [];
    const release = {
      ...unrendered,
      outcome: { type: 'rendered', request: { chart: unrendered.source } },
      objects,
    } as unknown as RenderedRelease;
    const lines = linesOf(stored(fileOf(release.source)));
    for (const record of lines.filter(({ of }) => of === `${name}/${release.name}`)) {
      objects.push({ ...release.entry, object: objectOf(record), step: record.step ?? 'template', release });
    }
    return release;
  });
  return { ...bare, releases, objects: [...bare.objects, ...releases.flatMap(({ objects }) => objects)] };
}
