import { deepMerge, type JsonObject, type JsonValue, listAt, mapAt, stepsOfPointer, stringAt } from '../../base/json';
import { withValue } from '../../base/with-value';
import type { Inventory, UnitRecord } from '../../kernel/inventory';
import type { KubernetesObject } from '../../kernel/kubernetes';
import { CLUSTER_LABEL, RANCHER_API } from '../../rancher/names';
import type { ApplySet, ClusterContent, TreeUnit } from '../cluster-tree';
import type { TreeFiles } from '../tree-files';
import type { BundledUnit } from './deployment';
import { asFluxRelease } from './flux-release';
import { readPostRenderers } from './kustomizations';

const CLUSTERS_FILE = 'objects/clusters.yaml';

interface StoredBundle extends ApplySet {
  /** Where a chart that lies in the bundle is. */
  readonly chartFolder?: string;
}

/** Reads back the bundles that one cluster gets. It understands the forms that we write, and not every fleet.yaml. */
export function readRancherFleet(files: TreeFiles, folder: string, inventory: Inventory): ClusterContent {
  const earlier = new Map<string, readonly string[]>();
  const chartFolders: string[] = [];
  const units = inventory.units.flatMap((unit: BundledUnit): TreeUnit[] => {
    const after = new Set(unit.dependsOn.flatMap((name) => [name, ...(earlier.get(name) ?? [])]));
    earlier.set(unit.name, [...after]);
    const sets = (unit.bundles ?? []).map((name) => readBundle(files, name, unit, inventory));
    chartFolders.push(...sets.flatMap(({ chartFolder }) => chartFolder ?? []));
    const objects = sets.flatMap((set) => set.objects);
    return sets[0] ? [{ name: unit.name, kustomization: sets[0].owner, sets, objects, after }] : [];
  });
  return { units, otherFiles: () => otherFiles(files, folder, chartFolders, inventory.cluster), localChart };
}

function localChart(release: KubernetesObject): string | undefined {
  const { chart, sourceRef } = mapAt(release, 'spec', 'chart', 'spec');
  return stringAt(sourceRef, 'kind') === 'Bundle' ? `bundles/${stringAt(sourceRef, 'name')}/${chart}` : undefined;
}

function otherFiles(files: TreeFiles, folder: string, charts: readonly string[], cluster: string): Map<string, string> {
  const objects = files.below('objects/').filter((path) => path.endsWith('.yaml'));
  const paths = [...charts.flatMap((chart) => files.below(chart)), ...objects];
  const texts = new Map(paths.filter((path) => path !== CLUSTERS_FILE).map((path) => [path, files.text(path)]));
  if (objects.includes(CLUSTERS_FILE)) {
    const own = files.objects(CLUSTERS_FILE).filter(({ metadata }) => metadata.name === cluster);
    texts.set(CLUSTERS_FILE, JSON.stringify(own));
  }
  if (files.tree.list(folder).includes('shared.yaml')) texts.set('shared.yaml', files.text(`${folder}shared.yaml`));
  return texts;
}

function readBundle(files: TreeFiles, name: string, unit: UnitRecord, inventory: Inventory): StoredBundle {
  const folder = `bundles/${name}/`;
  const file = files.shown(folder.slice(0, -1));
  const { yaml, kustomize, ...options } = optionsFor(mapAt(files.value(`${folder}fleet.yaml`)), inventory.cluster);
  const { repo, chart, version, values, valuesFrom, ...helm } = mapAt(options, 'helm');
  // The Bundle holds the options that no other object shows.
  const bundle = {
    apiVersion: `${RANCHER_API}/v1alpha1`,
    kind: 'Bundle',
    metadata: { name },
    spec: { ...options, helm },
  };
  const set = (objects: readonly KubernetesObject[]): ApplySet => ({
    owner: { object: bundle, file, standIn: true },
    objects: objects.map((object) => ({ object, file, standIn: chart !== undefined })),
  });
  if (chart === undefined) return set(manifestsOf(files, folder, listAt(yaml, 'overlays')));
  const record = inventory.releases.find((one) => one.unit === unit.name && one.releaseName === helm.releaseName);
  const objects = asFluxRelease({
    bundle: name,
    metadata: { name: record?.name ?? name, namespace: stringAt(options, 'defaultNamespace') },
    helm: { ...helm, repo, chart, version, values, valuesFrom },
    postRenderers: readPostRenderers(files, folder, stringAt(kustomize, 'dir')),
  });
  return { ...set(objects), chartFolder: /^charts\//.test(String(chart)) ? `${folder}${chart}/` : undefined };
}

/** A bundle's options with one cluster's customization merged in. */
function optionsFor({ overrideTargets: _, targetCustomizations, ...root }: JsonObject, cluster: string): JsonObject {
  const own = listAt(targetCustomizations).find(
    (entry) =>
      stringAt(entry, 'clusterSelector', 'matchLabels', CLUSTER_LABEL) === cluster ||
      listAt(entry, 'clusterSelector', 'matchExpressions', 0, 'values').includes(cluster),
  );
  const { name: _name, clusterSelector: _selector, ...options } = mapAt(own);
  return deepMerge(root, options);
}

function manifestsOf(files: TreeFiles, folder: string, overlays: readonly JsonValue[]): KubernetesObject[] {
  const objects = new Map<string, JsonValue>();
  const add = (object: JsonValue, step: JsonValue): JsonValue =>
    withValue(object, stepsOfPointer(stringAt(step, 'path') ?? ''), mapAt(step).value);
  for (const layer of [folder, ...overlays.map((overlay) => `${folder}overlays/${overlay}/`)]) {
    for (const file of files.tree.list(layer).filter((name) => name.endsWith('.yaml') && name !== 'fleet.yaml')) {
      const [target, content] = [file.replace('_patch.', '.'), files.value(layer + file)];
      objects.set(target, target === file ? content : listAt(content).reduce(add, objects.get(target) ?? {}));
    }
  }
  return [...objects.values()].filter((object): object is KubernetesObject => stringAt(object, 'kind') !== undefined);
}
