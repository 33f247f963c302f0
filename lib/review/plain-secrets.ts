import { join } from 'node:path';
import { SILENT } from '../base/diagnostics';
import type { ClusterTree } from '../engines/cluster-tree';
import type { SecretRecord } from '../kernel/inventory';
import { readSecretFolder, type SecretFile, secretId, secretsFolderOf } from '../kernel/secrets/folder';

/** The file of a required Secret in the secrets folder beside the tree, if there is one. */
export function plainFileOf({ files, inventory }: ClusterTree, record: SecretRecord): SecretFile | undefined {
  const { root } = files.tree;
  if (root === undefined) return undefined;
  const folder = join(secretsFolderOf(root), record.member ?? inventory.cluster);
  return readSecretFolder(folder, SILENT).get(secretId(record));
}
