import type { Diagnostic } from '../base/diagnostics';
import { masked } from './mask';
import { finding, type Installed, type RenderedCluster } from './rendered-cluster';

/** An object, and the cluster that it lands on. */
export interface FinalObject extends Installed {
  readonly cluster: string;
}

const STEPS: readonly Installed['step'][] = ['manifest', 'crds', 'template', 'hook'];

/** Every object that a tree puts on its cluster and on those it drives, unit after unit, with Secrets masked. */
export function finalObjects({ tree, objects }: RenderedCluster): FinalObject[] {
  return tree.inventory.units.flatMap(({ name, member }) => {
    const unit = tree.units.find((one) => one.name === name);
    if (!unit) return [];
    const standsIn = ({ file }: Installed): boolean => unit.objects.some((one) => one.standIn && one.file === file);
    const own = objects
      .filter((entry) => entry.unit === unit && (entry.release || !standsIn(entry)))
      .sort((a, b) => STEPS.indexOf(a.step) - STEPS.indexOf(b.step));
    const engine: Installed[] = unit.sets
      .filter(({ owner }) => !owner.standIn)
      .map(({ owner }) => ({ ...owner, unit, destination: '', step: 'manifest' }));
    return [...engine, ...own].map((entry) => ({
      ...entry,
      object: masked(entry.object),
      cluster: (entry.destination && member) || tree.name,
    }));
  });
}

/** An error for each release whose objects are missing from a result. */
export function unrendered({ tree, releases }: RenderedCluster): Diagnostic[] {
  return releases.flatMap(({ entry, outcome }) =>
    outcome.type === 'rendered'
      ? []
      : [finding(entry, `not rendered: ${outcome.reason}`, { cluster: tree.name, fix: outcome.fix })],
  );
}
