import type { FileSet } from '../kernel/model';
import type { RolloutPlan } from '../rancher/rollout-plan';

/** No cluster can have this name. */
export const ROLLOUTS_FOLDER = '_rollouts';

/** A file per plan. Bundles of one name that go to different clusters are numbered. */
export function rolloutFiles(plans: readonly RolloutPlan[]): FileSet {
  const files = new Map<string, string>();
  for (const plan of plans) {
    let name = `${plan.bundle}.json`;
    for (let count = 2; files.has(name); count++) name = `${plan.bundle}_${count}.json`;
    files.set(name, `${JSON.stringify(plan, undefined, 2)}\n`);
  }
  return files;
}
