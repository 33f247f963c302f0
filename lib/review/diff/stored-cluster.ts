import { ConfigError } from '../../base/diagnostics';
import type { Inventory } from '../../kernel/inventory';
import { parseInventory } from '../parse-inventory';
import { StoredBundles, type StoredDeployment } from '../stored-bundles';
import { filesBelow, type StoredTree } from './stored-tree';

/** One cluster of a stored tree, whatever its delivery. */
export interface StoredCluster {
  readonly inventory: Inventory;
  /** The YAML documents of each unit, the object that delivers the unit among them. */
  readonly units: ReadonlyMap<string, readonly string[]>;
  /** What is not a Kubernetes object, by path. */
  readonly files: ReadonlyMap<string, string>;
}

/** A reader for each cluster of a tree, by name. */
export function storedClusters(tree: StoredTree): Map<string, () => StoredCluster> {
  const entries = tree.list('');
  if (entries.includes('inventory.json')) {
    const fix = 'name the folder above it';
    throw new ConfigError([{ severity: 'error', source: tree.label, message: "is one cluster's folder", fix }]);
  }
  const namesIn = (parent: string): string[] =>
    tree
      .list(parent)
      .filter((folder) => folder.endsWith('/') && tree.list(parent + folder).includes('inventory.json'))
      .map((folder) => folder.slice(0, -1));
  const bundles = new StoredBundles(tree);
  return new Map([
    ...namesIn('').map((name) => [name, () => readFluxCluster(tree, `${name}/`)] as const),
    ...namesIn('clusters/').map(
      (name) => [name, () => readRancherCluster(tree, `clusters/${name}/`, bundles)] as const,
    ),
  ]);
}

function inventoryIn(tree: StoredTree, folder: string): Inventory {
  return parseInventory(tree.read(`${folder}inventory.json`), `${tree.label}/${folder}inventory.json`);
}

function readRancherCluster(tree: StoredTree, folder: string, bundles: StoredBundles): StoredCluster {
  const inventory = inventoryIn(tree, folder);
  const units = inventory.units.map((unit) => [unit.name, bundles.of(inventory, unit)] as const);
  const paths = [
    ...units.flatMap(([, own]) => own.flatMap(({ chartFolder }) => (chartFolder ? pathsBelow(tree, chartFolder) : []))),
    ...pathsBelow(tree, 'objects/').filter((path) => path !== 'objects/clusters.yaml' && path.endsWith('.yaml')),
  ];
  const files = new Map(paths.map((path) => [path, tree.read(path)]));
  files.set('objects/clusters.yaml', bundles.clusterObject(inventory.cluster));
  if (tree.list(folder).includes('shared.yaml')) files.set('shared.yaml', tree.read(`${folder}shared.yaml`));
  const documents = (own: readonly StoredDeployment[]): string[] =>
    own.flatMap(({ bundle, objects }) => [bundle, ...objects]).map((object) => JSON.stringify(object));
  return { inventory, units: new Map(units.map(([name, own]) => [name, documents(own)])), files };
}

function pathsBelow(tree: StoredTree, folder: string): string[] {
  return filesBelow(tree, folder).map((path) => folder + path);
}

function readFluxCluster(tree: StoredTree, folder: string): StoredCluster {
  const inventory = inventoryIn(tree, folder);
  const paths = new Set(tree.list(`${folder}flux/`));
  const units = inventory.units.map(({ name }) => {
    const files = tree
      .list(`${folder}units/${name}/`)
      .filter((file) => file.endsWith('.yaml') && file !== 'kustomization.yaml')
      .map((file) => `units/${name}/${file}`);
    if (paths.has(`${name}.yaml`)) files.push(`flux/${name}.yaml`);
    return [name, files.flatMap((path) => documentsOf(tree.read(folder + path)))] as const;
  });
  // The rest of bootstrap/ repeats objects of the units.
  const files = [
    ...filesBelow(tree, `${folder}charts/`).map((path) => `charts/${path}`),
    ...tree.list(`${folder}bootstrap/`).flatMap((name) => (/^(root|source)\./.test(name) ? `bootstrap/${name}` : [])),
  ];
  return { inventory, units: new Map(units), files: new Map(files.map((path) => [path, tree.read(folder + path)])) };
}

/** Splits without parsing, so that only documents that differ are ever parsed. */
function documentsOf(text: string): string[] {
  return text.split(/^---\r?\n/m);
}
