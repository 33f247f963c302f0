import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ConfigError, Reporter } from '../base/diagnostics';
import { listAt, stringAt } from '../base/json';
import { displayPath, readText } from '../base/user-files';
import type { Inventory } from '../kernel/inventory';
import { apiOf, type KubernetesObject } from '../kernel/kubernetes';
import { brokenTree, RESYNTHESIZE } from './broken-tree';
import { treeOnDisk } from './diff/stored-tree';
import { refuseHalfWritten } from './half-written';
import { parseAsHelm, parseObjects } from './objects';
import { parseInventory } from './parse-inventory';
import { StoredBundles } from './stored-bundles';

export interface TreeObject {
  readonly object: KubernetesObject;
  /** The file that holds it, as messages show it. */
  readonly file: string;
}

export interface TreeUnit {
  readonly name: string;
  /** The Flux Kustomization that applies the unit or, under Rancher Fleet, its first Bundle. */
  readonly kustomization: TreeObject;
  readonly objects: readonly TreeObject[];
  /** Every unit that is ready before this one starts, directly or through others. */
  readonly after: ReadonlySet<string>;
}

/** One cluster's folder of a finished tree. */
export interface ClusterTree {
  readonly name: string;
  readonly directory: string;
  readonly inventory: Inventory;
  /** In an order in which Flux could apply them. */
  readonly units: readonly TreeUnit[];
}

const FLUX_KUSTOMIZATION = 'kustomize.toolkit.fluxcd.io/Kustomization';

/** The cluster folders of a tree, sorted; or the folder itself when it is one cluster's. */
export function clusterDirectories(root: string): string[] {
  refuseHalfWritten(root);
  const isCluster = (directory: string): boolean => existsSync(join(directory, 'inventory.json'));
  if (isCluster(root)) return [root];
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    refuse(root, 'is not a folder', 'run flotilla synth first, or name the folder that it wrote');
  }
  const found = readdirSync(root)
    .sort()
    .map((name) => join(root, name))
    .filter(isCluster);
  if (found.length > 0) return found;
  if (existsSync(join(root, 'clusters'))) return clusterDirectories(join(root, 'clusters'));
  return refuse(root, 'holds no <cluster>/inventory.json', 'name the folder that flotilla synth wrote');
}

/** Reads what Flux would apply: the files that each kustomization.yaml lists. Throws a `ConfigError` on a broken tree. */
export function readClusterTree(directory: string): ClusterTree {
  const inventory = readInventory(directory);
  if (inventory.delivery === 'rancher-fleet') {
    return { name: inventory.cluster, directory, inventory, units: rancherUnits(directory, inventory) };
  }
  const kustomizations = readKustomization(join(directory, 'flux')).filter(
    ({ object }) => apiOf(object) === FLUX_KUSTOMIZATION,
  );
  return { name: inventory.cluster, directory, inventory, units: readUnits(directory, kustomizations) };
}

export function readInventory(directory: string): Inventory {
  const path = join(directory, 'inventory.json');
  return parseInventory(textOf(path), displayPath(path));
}

/** The objects of the files and folders that a folder's kustomization.yaml lists. */
function readKustomization(directory: string): TreeObject[] {
  const index = join(directory, 'kustomization.yaml');
  return listAt(parseAsHelm(textOf(index), displayPath(index))[0], 'resources').flatMap((resource) => {
    const path = join(directory, String(resource));
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return readKustomization(path);
    const file = displayPath(path);
    return objectsOf(textOf(path), file).map((object) => ({ object, file }));
  });
}

function rancherUnits(directory: string, inventory: Inventory): TreeUnit[] {
  const root = join(directory, '..', '..');
  const bundles = new StoredBundles(treeOnDisk(root));
  const earlier = new Map<string, readonly string[]>();
  return inventory.units.flatMap((unit) => {
    const after = new Set(unit.dependsOn.flatMap((name) => [name, ...(earlier.get(name) ?? [])]));
    earlier.set(unit.name, [...after]);
    const own = bundles.of(inventory, unit).map((one) => ({ ...one, file: displayPath(join(root, one.folder)) }));
    const objects = own.flatMap(({ objects: all, file }) => all.map((object) => ({ object, file })));
    return own[0]
      ? { name: unit.name, kustomization: { object: own[0].bundle, file: own[0].file }, objects, after }
      : [];
  });
}

function readUnits(directory: string, kustomizations: readonly TreeObject[]): TreeUnit[] {
  const byName = new Map(kustomizations.map((entry) => [entry.object.metadata.name, entry]));
  const units = new Map<string, TreeUnit>();
  const read = (name: string, kustomization: TreeObject, waiting: readonly string[]): TreeUnit => {
    const known = units.get(name);
    if (known) return known;
    const { object, file } = kustomization;
    if (waiting.includes(name))
      refuse(file, `units wait for each other: ${[...waiting, name].join(' -> ')}`, RESYNTHESIZE);
    const after = listAt(object, 'spec', 'dependsOn').flatMap((entry) => {
      const earlier = stringAt(entry, 'name') ?? '';
      const found =
        byName.get(earlier) ?? refuse(file, `${name} waits for "${earlier}", which is no unit`, RESYNTHESIZE);
      const unit = read(earlier, found, [...waiting, name]);
      return [unit.name, ...unit.after];
    });
    const folder = basename(stringAt(object, 'spec', 'path') ?? name);
    const unit = {
      name: folder,
      kustomization,
      after: new Set(after),
      objects: readKustomization(join(directory, 'units', folder)),
    };
    units.set(name, unit);
    return unit;
  };
  for (const [name, kustomization] of byName) read(name, kustomization, []);
  return [...units.values()];
}

// Like clusters share most files, and parsing is the cost of reading a tree.
const parsed = new Map<string, readonly KubernetesObject[]>();
const PARSED_FILES_KEPT = 2000;

function objectsOf(text: string, file: string): readonly KubernetesObject[] {
  const objects = parsed.get(text) ?? parseObjects(text, file);
  if (parsed.size >= PARSED_FILES_KEPT) parsed.clear();
  parsed.set(text, objects);
  return objects;
}

function textOf(path: string): string {
  const thrower = new Reporter((diagnostic) => {
    throw new ConfigError([{ ...diagnostic, fix: diagnostic.fix ?? RESYNTHESIZE }]);
  });
  return readText(path, thrower) ?? '';
}

function refuse(path: string, message: string, fix: string): never {
  throw brokenTree(displayPath(path), message, fix);
}
