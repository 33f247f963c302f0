import { CORE_SCHEMA, load } from 'js-yaml';
import type { ConfigError } from '../base/diagnostics';
import { deepMerge, type JsonObject, type JsonValue, listAt, mapAt, stepsOfPointer, stringAt } from '../base/json';
import type { Inventory, UnitRecord } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import { CLUSTER_LABEL, RANCHER_API } from '../rancher/names';
import { brokenTree } from './broken-tree';
import type { StoredTree } from './diff/stored-tree';
import { asFluxRelease } from './flux-release';
import { withValue } from './release-values';

/** What one cluster gets of one bundle. */
export interface StoredDeployment {
  readonly folder: string;
  /** The options that no other object shows, as a Bundle. */
  readonly bundle: KubernetesObject;
  /** A chart is given as the Flux objects that would install it, so that one set of checks reads both deliveries. */
  readonly objects: readonly KubernetesObject[];
  /** Where a chart that lies in the bundle is. */
  readonly chartFolder?: string;
}

interface BundleIndex {
  readonly root: JsonObject;
  readonly byCluster: ReadonlyMap<string, JsonObject>;
}

/** Reads back the bundles that the Rancher Fleet delivery wrote. It knows only the forms that that uses. */
export class StoredBundles {
  private readonly indexes = new Map<string, BundleIndex>();
  private readonly parsed = new Map<string, JsonValue>();
  private clusterObjects?: Map<string | undefined, string>;

  constructor(private readonly tree: StoredTree) {}

  of(inventory: Inventory, unit: UnitRecord): StoredDeployment[] {
    return (unit.bundles ?? []).map((name) => {
      const folder = `bundles/${name}/`;
      const { root, byCluster } = this.indexOf(folder);
      const { yaml, kustomize, ...options } = deepMerge(root, byCluster.get(inventory.cluster));
      const { repo, chart, version, values, valuesFrom, ...helm } = mapAt(options, 'helm');
      const bundle = {
        apiVersion: `${RANCHER_API}/v1alpha1`,
        kind: 'Bundle',
        metadata: { name },
        spec: { ...options, helm },
      };
      if (chart === undefined) return { folder, bundle, objects: this.manifests(folder, listAt(yaml, 'overlays')) };
      const dir = stringAt(kustomize, 'dir');
      const settings = dir === undefined ? folder : `${folder}${dir}/`;
      const record = inventory.releases.find((one) => one.unit === unit.name && one.releaseName === helm.releaseName);
      const objects = asFluxRelease({
        bundle: name,
        metadata: { name: record?.name ?? name, namespace: stringAt(options, 'defaultNamespace') },
        helm: { ...helm, repo, chart, version, values, valuesFrom },
        kustomization: this.tree.list(settings).includes('kustomization.yaml')
          ? this.value(`${settings}kustomization.yaml`)
          : undefined,
      });
      return {
        folder,
        bundle,
        objects,
        chartFolder: /^charts\//.test(String(chart)) ? `${folder}${chart}/` : undefined,
      };
    });
  }

  /** The text of a cluster's Cluster object. */
  clusterObject(cluster: string): string {
    if (!this.clusterObjects) {
      const text = this.tree.list('objects/').includes('clusters.yaml') ? this.tree.read('objects/clusters.yaml') : '';
      const documents = text.split(/^---\r?\n/m).filter(Boolean);
      this.clusterObjects = new Map(
        documents.map((one) => [stringAt(this.parse(one, 'objects/clusters.yaml'), 'metadata', 'name'), one]),
      );
    }
    return this.clusterObjects.get(cluster) ?? '';
  }

  private indexOf(folder: string): BundleIndex {
    const known = this.indexes.get(folder);
    if (known) return known;
    if (!this.tree.list(folder).includes('fleet.yaml')) throw this.broken(`${folder}fleet.yaml`, 'is missing');
    const { overrideTargets: _, targetCustomizations, ...root } = mapAt(this.value(`${folder}fleet.yaml`));
    const byCluster = listAt(targetCustomizations).flatMap((entry) => {
      const { name: _name, clusterSelector, ...options } = mapAt(entry);
      const one = stringAt(clusterSelector, 'matchLabels', CLUSTER_LABEL);
      const clusters = one === undefined ? listAt(clusterSelector, 'matchExpressions', 0, 'values') : [one];
      return clusters.map((cluster) => [String(cluster), options] as const);
    });
    const index = { root, byCluster: new Map(byCluster) };
    this.indexes.set(folder, index);
    return index;
  }

  private manifests(folder: string, overlays: readonly JsonValue[]): KubernetesObject[] {
    const objects = new Map<string, JsonValue>();
    for (const layer of [folder, ...overlays.map((overlay) => `${folder}overlays/${overlay}/`)]) {
      for (const file of this.tree.list(layer).filter((name) => name.endsWith('.yaml') && name !== 'fleet.yaml')) {
        const [target, content] = [file.replace('_patch.', '.'), this.value(layer + file)];
        const add = (object: JsonValue, step: JsonValue): JsonValue =>
          withValue(object, stepsOfPointer(stringAt(step, 'path') ?? ''), mapAt(step).value);
        objects.set(target, target === file ? content : listAt(content).reduce(add, objects.get(target) ?? {}));
      }
    }
    return [...objects.values()].filter((object): object is KubernetesObject => stringAt(object, 'kind') !== undefined);
  }

  private value(path: string): JsonValue {
    const value = this.parsed.get(path) ?? this.parse(this.tree.read(path), path);
    this.parsed.set(path, value);
    return value;
  }

  private parse(text: string, path: string): JsonValue {
    try {
      return load(text, { schema: CORE_SCHEMA }) as JsonValue;
    } catch (error) {
      throw this.broken(path, `is not YAML: ${(error as { reason?: string }).reason}`);
    }
  }

  private broken(path: string, message: string): ConfigError {
    const source = `${this.tree.label}/${path}`;
    return brokenTree(source, message);
  }
}
