import type { Construct } from 'constructs';
import { ChartState, didYouMean, type Reporter, type StringMap, selects } from '../addon';
import type { BundleDependency } from './props';

/** A bundle that a cluster gets. */
export interface PlacedBundle {
  readonly name: string;
  readonly labels: StringMap;
  readonly wants: readonly BundleDependency[];
  readonly report: Reporter;
  /** What a dependent waits for. */
  readonly units: string[];
  /** The list that its units have as `dependsOn`. It is filled in once every bundle is known. */
  readonly dependsOn: string[];
}

/** The bundles of one cluster, which may name each other in any order. */
export class BundleGraph {
  private readonly bundles: PlacedBundle[] = [];
  private linkedUnits = -1;

  private constructor(private readonly state: ChartState) {
    state.transforms.push((entries) => {
      this.link();
      for (const bundle of this.bundles) this.reportMissing(bundle);
      return entries;
    });
  }

  static of(scope: Construct): BundleGraph {
    const state = ChartState.of(scope);
    const slot = state.slot(graphSlot);
    slot.graph ??= new BundleGraph(state);
    return slot.graph;
  }

  add(bundle: PlacedBundle): void {
    this.bundles.push(bundle);
  }

  /** Whether any unit names one of a bundle's as a dependency. Ask inside `later`. */
  isAwaited({ units }: PlacedBundle): boolean {
    this.link();
    return [...this.state.units.values()].some(({ dependsOn }) => dependsOn?.some((name) => units.includes(name)));
  }

  private link(): void {
    if (this.linkedUnits === this.state.units.size) return;
    this.linkedUnits = this.state.units.size;
    for (const { wants, dependsOn } of this.bundles) {
      dependsOn.splice(0, dependsOn.length, ...new Set(wants.flatMap((want) => this.unitsFor(want))));
    }
  }

  private unitsFor({ name, selector }: BundleDependency): string[] {
    const found = this.bundles.filter((one) => (name || one.name) === one.name && selects(selector ?? {}, one.labels));
    if (found.length > 0) return found.flatMap(({ units }) => units);
    return name && !selector && this.state.units.has(name) ? [name] : [];
  }

  private reportMissing({ wants, report }: PlacedBundle): void {
    const names = this.bundles.map(({ name }) => name);
    for (const [index, want] of wants.entries()) {
      if (this.unitsFor(want).length > 0) continue;
      const { name, selector } = want;
      const at = report.at('dependsOn', index);
      const usual = 'send that bundle to this cluster too, or remove the dependency';
      if (!name || selector) {
        at.error('selects no bundle that this cluster gets', usual);
        continue;
      }
      const shorter = names.find((one) => name.endsWith(`-${one}`));
      at.error(
        `names "${name}", which is no bundle or unit that this cluster gets`,
        shorter
          ? `did you mean "${shorter}"? Fleet puts the GitRepo's name in front: name the GitRepo's file too`
          : (didYouMean(name, [...names, ...this.state.units.keys()]) ?? usual),
      );
    }
  }
}

function graphSlot(): { graph?: BundleGraph } {
  return {};
}
