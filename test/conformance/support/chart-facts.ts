import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { list } from 'tar';
import { stringAt } from '../../../lib/base/json';
import { isBuiltInGroup } from '../../../lib/kernel/built-in-apis';
import { parseImage } from '../../../lib/kernel/images';
import { apiOf, definedApi, groupOf, identityOf, isCrd } from '../../../lib/kernel/kubernetes';
import type { ReleaseInfo } from '../../../lib/kernel/model';
import { imageReferencesOf, isPublicRegistry } from '../../../lib/review/image-references';
import { coversApi, podSpecsOf } from '../../../lib/review/objects';
import { run } from '../../../lib/review/programs';
import type { RenderedRelease } from '../../../lib/review/rendered-cluster';
import type { SynthesizedCluster } from '../../../lib/testing';
import { chartPath } from './needs';
import { type Rendered, tempFolder } from './render';

/** Each of our own releases, with what its component says of it and what the real chart gave. */
function factsAndRenders(cluster: SynthesizedCluster, rendered: Rendered) {
  return cluster.model.units.flatMap(({ info, entries }) =>
    entries.flatMap(({ object, release: facts }) => {
      const release = rendered.cluster.releases.find(({ entry }) => identityOf(entry.object) === identityOf(object));
      return facts && release && (!info.foreign || facts.renders) ? [{ unit: info, facts, release }] : [];
    }),
  );
}

/** Where `renders`, `aliases`, `provides`, `needs` and `templatesCrds` differ from the real chart. */
export function factProblems(cluster: SynthesizedCluster, rendered: Rendered): string[] {
  return factsAndRenders(cluster, rendered).flatMap(({ unit, facts, release }) =>
    [
      ...nameProblems(facts, release),
      ...aliasProblems(facts, release),
      ...apiProblems({ ...facts, needs: [...(facts.needs ?? []), ...(unit.needs ?? [])] }, release),
    ].map((problem) => `${release.name}: ${problem}`),
  );
}

/** Where `packedSize` is too low for the real chart, as Rancher Fleet stores it: each file packed by itself, in base64. */
export async function sizeProblems(cluster: SynthesizedCluster): Promise<string[]> {
  const problems: string[] = [];
  for (const { object, release, unit } of cluster.model.units.flatMap(({ entries }) => entries)) {
    const version = stringAt(object, 'spec', 'chart', 'spec', 'version');
    const path = release && !unit.foreign && chartPath({ name: release.chart, version });
    if (!path) continue;
    const size = packedSizes.get(path) ?? (await packedSizeOf(path));
    packedSizes.set(path, size);
    if (size > (release.packedSize ?? 500_000)) problems.push(`${release.chart}: packedSize should be ${size} or more`);
  }
  return problems;
}

const packedSizes = new Map<string, number>();

async function packedSizeOf(path: string): Promise<number> {
  const folder = tempFolder();
  // Packing leaves out what .helmignore names.
  if (!path.endsWith('.tgz')) await run('helm', ['package', path, '--destination', folder]);
  const [packed] = readdirSync(folder);
  const sizes: Promise<number>[] = [];
  await list({
    file: packed ? join(folder, packed) : path,
    noResume: true,
    // Fleet names each file by a checksum of the chart's address and by its path.
    onReadEntry: (entry) =>
      sizes.push(entry.concat().then((text) => gzipSync(text).toString('base64').length + entry.path.length + 120)),
  });
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** Only templates count, since a patch reaches neither hooks nor crds/. CRDs need not be listed. */
function nameProblems({ renders = {} }: ReleaseInfo, release: RenderedRelease): string[] {
  const real = release.objects
    .filter(({ object, step }) => step === 'template' && (!isCrd(object) || renders[object.kind]))
    .map(({ object }) => `${object.kind} ${object.metadata.name}`);
  const listed = Object.entries(renders).flatMap(([kind, names = []]) => names.map((name) => `${kind} ${name}`));
  return [
    ...real.filter((name) => !listed.includes(name)).map((name) => `renders lacks ${name}`),
    ...listed.filter((name) => !real.includes(name)).map((name) => `renders lists ${name}, which is not rendered`),
  ];
}

function aliasProblems({ aliases = [] }: ReleaseInfo, release: RenderedRelease): string[] {
  return aliases.flatMap(({ kind, name, containers = {} }) => {
    const target = release.objects.find(
      ({ object, step }) => step === 'template' && object.kind === kind && object.metadata.name === name,
    );
    if (!target) return [`an alias names ${kind} ${name}, which is not rendered`];
    const [pod]: any[] = podSpecsOf(target.object);
    const real = pod && [...pod.containers, ...(pod.initContainers ?? [])].map((container) => container.name);
    return Object.values(containers)
      .filter((container) => real && !real.includes(container))
      .map((container) => `${kind} ${name} has no container ${container}, only ${real.join(', ')}`);
  });
}

function apiProblems({ provides = [], needs = [], templatesCrds = false }: ReleaseInfo, release: RenderedRelease) {
  const objects: any[] = release.objects.map(({ object }) => object);
  const defined = objects.filter(isCrd).map(definedApi);
  const aggregated = objects.filter(({ kind }) => kind === 'APIService').map(({ spec }) => `${spec.group}/`);
  const used = objects.filter((object) => !isBuiltInGroup(groupOf(object))).map(apiOf);
  const outside = (claims: readonly string[]) => (api: string) => !claims.some((claim) => coversApi(claim, api));
  const templated = release.objects.some(({ object, step }) => step === 'template' && isCrd(object));
  return [
    ...defined.filter(outside(provides)).map((api) => `provides lacks ${api}`),
    ...provides
      .filter((claim) => ![...defined, ...aggregated].some((api) => coversApi(claim, api)))
      .map(
        (claim) => `provides lists ${claim}, for which no CRD is rendered; what an operator defines goes on the unit`,
      ),
    ...[...new Set(used)].filter(outside([...needs, ...defined])).map((api) => `needs lacks ${api}`),
    ...(templated === templatesCrds ? [] : [`templatesCrds should be ${templated}`]),
  ];
}

/** Where `images` differs from a render with no mirror. */
export function imageProblems(cluster: SynthesizedCluster, plain: Rendered, mirrored: Rendered): string[] {
  const listed = cluster.inventory.images.map(({ source }) => parseImage(source));
  const started = cluster.inventory.images.flatMap((one) => (one.startedBy || one.listed ? [one.source] : []));
  const ours = new Set(cluster.model.units.filter(({ info }) => !info.foreign).map(({ name }) => name));
  const named = plain.cluster.objects
    .filter(({ unit }) => ours.has(unit.name))
    .flatMap(({ object }) => imageReferencesOf(object).map(({ image }) => image));
  const unlisted = [...new Set(named)].filter((image) => {
    // An operator may be given only the path that its images share.
    if (isPublicRegistry(image) || listed.some(({ repository }) => repository.startsWith(`${image}/`))) return false;
    const { repository, tag } = parseImage(image);
    return !listed.some((known) => known.repository === repository && (tag ?? known.tag) === known.tag);
  });
  const text = JSON.stringify(mirrored.objects.filter((object) => !isCrd(object) && object.kind !== 'HelmRelease'));
  const unused = listed.filter(
    ({ path, reference }) => !text.includes(path.replace(/^library\//, '')) && !started.includes(reference),
  );
  return [
    ...unlisted.map((image) => `images lacks ${image}`),
    ...unused.map(({ reference }) => `images lists ${reference}, which nothing rendered names`),
  ];
}
