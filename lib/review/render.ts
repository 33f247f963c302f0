import type { Diagnostic } from '../base/diagnostics';
import { toYaml } from '../base/yaml/writer';
import { eachCluster, type ReviewOptions } from './each-cluster';
import { type FinalObject, finalObjects, unrendered } from './final-objects';

/** A cluster's objects as YAML, in a text for each unit. */
export type UnitTexts = ReadonlyMap<string, string>;

/** Hands over each cluster's final objects, in the order of the clusters' names, and gives what could not be rendered. */
export async function renderTree(
  root: string,
  options: ReviewOptions,
  take: (cluster: string, units: UnitTexts) => void,
): Promise<Diagnostic[]> {
  const { results, broken } = await eachCluster(root, { ...options, forDisplay: true }, async (cluster, _, turn) => {
    const objects = finalObjects(cluster);
    const names = [cluster.tree.name, ...(cluster.tree.inventory.members ?? [])];
    await turn;
    for (const name of names.filter((one) => options.clusters?.includes(one) ?? true)) {
      take(name, textsOf(objects.filter((entry) => entry.cluster === name)));
    }
    return unrendered(cluster);
  });
  return [...broken, ...results.flat()];
}

function textsOf(objects: readonly FinalObject[]): UnitTexts {
  const texts = new Map<string, string>();
  for (const { cluster, unit, release, step, object } of objects) {
    const origin = release ? `, release ${release.name}${step === 'hook' ? ' (hook)' : ''}` : '';
    const document = `---\n# cluster ${cluster}, unit ${unit.name}${origin}\n${toYaml(object)}`;
    texts.set(unit.name, (texts.get(unit.name) ?? '') + document);
  }
  return texts;
}
