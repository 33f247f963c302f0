import { ConfigError } from '../../core/diagnostics';
import type { Inventory } from '../../core/inventory';
import { parseInventory } from '../parse-inventory';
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
  return new Map(
    entries
      .filter((folder) => folder.endsWith('/') && tree.list(folder).includes('inventory.json'))
      .map((folder) => [folder.slice(0, -1), () => readFluxCluster(tree, folder)]),
  );
}

function readFluxCluster(tree: StoredTree, folder: string): StoredCluster {
  const inventory = parseInventory(tree.read(`${folder}inventory.json`), `${tree.label}/${folder}inventory.json`);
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
export function documentsOf(text: string): string[] {
  return text.split(/^---\r?\n/m);
}
