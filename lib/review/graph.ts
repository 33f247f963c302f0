import { ConfigError } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import { clusterFolders, inventoryIn } from '../engines/read-tree';
import { TreeFiles } from '../engines/tree-files';
import type { Inventory, UnitRecord } from '../kernel/inventory';
import { nearestDependencies } from '../kernel/order/nearest';
import { treeOnDisk } from './diff/stored-tree';

/** The inventory of one cluster of a tree on disk. */
export function inventoryOf(root: string, cluster: string): Inventory {
  const files = new TreeFiles(treeOnDisk(root));
  const clusters = clusterFolders(files);
  const folder = clusters.get(cluster);
  if (folder) return inventoryIn(files, folder);
  const fix = didYouMean(cluster, clusters.keys()) ?? 'name a cluster that has an inventory.json there';
  throw new ConfigError([
    { severity: 'error', source: root, message: `has no cluster ${JSON.stringify(cluster)}`, fix },
  ]);
}

/** A Mermaid flowchart in which an arrow leads from a unit to one that waits for it. */
export function installGraph({ units }: Pick<Inventory, 'units'>): string {
  // Names cannot be ids: Mermaid reserves words such as "end", and reads "--" as an arrow.
  const ids = new Map(units.map(({ name }, index) => [name, `u${index}`]));
  const node = ({ name, holdsData }: UnitRecord): string =>
    ids.get(name) + (holdsData ? `[(${label(name)})]` : `[${label(name)}]`);
  const on = (member?: string): string[] => units.filter((unit) => unit.member === member).map(node);
  const members = [...new Set(units.flatMap(({ member }) => member ?? []))];
  const lines = [
    ...on(),
    ...members.flatMap((member, index) => [
      `subgraph m${index}[${label(member)}]`,
      ...on(member).map((line) => `  ${line}`),
      'end',
    ]),
    ...[...nearestDependencies(units)].flatMap(([name, waits]) =>
      waits.filter((other) => ids.has(other)).map((other) => `${ids.get(other)} --> ${ids.get(name)}`),
    ),
  ];
  return ['flowchart LR', ...lines.map((line) => `  ${line}`)].join('\n');
}

function label(text: string): string {
  return `"${text.replace(/[^a-z\d.-]/giu, (character) => `#${character.codePointAt(0)};`)}"`;
}
