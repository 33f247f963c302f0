import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { displayPath } from '../base/user-files';
import { type ClusterChoice, chooseInTree } from '../kernel/cluster-choice';
import type { SecretRecord } from '../kernel/inventory';
import { readSealedFolder, readSecretFolder, type SecretFile, secretsFolderOf } from '../kernel/secrets/folder';
import { sealedFolder } from '../kernel/secrets/sealed-folder';
import { clusterDirectories, readInventory } from '../review/tree';

export interface WorkspaceOptions extends ClusterChoice {
  /** The tree, whose inventories say what is needed. */
  readonly dist: string;
  readonly sealed?: string;
}

/** What one cluster needs, and what there is for it on this machine. */
export interface ClusterSecrets {
  readonly name: string;
  /** The cluster whose Flux opens its sealed files: itself, or the hub that drives it. */
  readonly openedBy: string;
  /** Whether the command is to act on it. The others are read for the values that clusters share. */
  readonly chosen: boolean;
  readonly required: readonly SecretRecord[];
  readonly plainFolder: string;
  readonly sealedFolder: string;
  readonly plain: ReadonlyMap<string, SecretFile>;
  readonly sealed: ReadonlyMap<string, SecretFile>;
}

export interface Workspace {
  readonly sealedRoot: string;
  readonly clusters: readonly ClusterSecrets[];
}

/** Reads a tree's inventories, the ignored folder of Secrets in the clear, and the committed folder of sealed ones. */
export function readWorkspace({ dist, sealed, ...choice }: WorkspaceOptions, report: Reporter): Workspace {
  if (existsSync(join(dist, 'inventory.json'))) {
    report.error(`${dist} is one cluster's folder`, 'name the whole tree, and choose the cluster with --cluster');
  }
  const plainRoot = displayPath(secretsFolderOf(dist));
  const sealedRoot = sealedFolder(sealed, dist, report);
  const inventories = clusterDirectories(dist).map(readInventory);
  const chosen = chooseInTree(inventories, choice);
  const clusters = inventories.flatMap(({ cluster, members = [], secrets }) =>
    [cluster, ...members].map(
      (name): ClusterSecrets => ({
        name,
        openedBy: cluster,
        chosen: chosen.has(name),
        required: secrets.filter(({ member = cluster }) => member === name),
        plainFolder: join(plainRoot, name),
        sealedFolder: join(sealedRoot, name),
        plain: readSecretFolder(join(plainRoot, name), report),
        sealed: readSealedFolder(join(sealedRoot, name), report),
      }),
    ),
  );
  return { sealedRoot, clusters };
}
