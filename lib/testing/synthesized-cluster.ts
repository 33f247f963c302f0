import type { Diagnostic } from '../base/diagnostics';
import { type JsonObject, mapAt } from '../base/json';
import type { Inventory } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { ClusterModel, FileSet } from '../kernel/model';
import { ObjectSet } from './object-set';
import { detailOf, outlineOf } from './snapshot';

/** One cluster, synthesized in memory. No literal secret is among its objects. */
export class SynthesizedCluster extends ObjectSet {
  /** What its `inventory.json` says: units, releases, required Secrets, images and endpoints. */
  readonly inventory: Omit<Inventory, 'delivery'>;

  /** @internal */
  constructor(
    /** @internal */
    readonly model: ClusterModel,
    /** The whole tree, by path under the output folder. */
    readonly files: FileSet,
    /** The warnings and advisories. */
    readonly diagnostics: readonly Diagnostic[],
  ) {
    super(
      model.name,
      model.units.flatMap((unit) => unit.entries.map(({ object }) => object)),
    );
    this.inventory = model.inventory;
  }

  /** What `--strict` would refuse. */
  get warnings(): Diagnostic[] {
    return this.diagnostics.filter(({ severity }) => severity === 'warning');
  }

  /** The chart values of a HelmRelease. */
  values(release: string, namespace?: string): JsonObject {
    return mapAt(this.find('HelmRelease', release, namespace), 'spec', 'values');
  }

  /** A unit's objects, and the units that it waits for. */
  unit(name: string): { readonly dependsOn: readonly string[]; readonly objects: readonly KubernetesObject[] } {
    const unit = this.model.units.find((one) => one.name === name);
    if (!unit)
      throw new Error(
        `Cluster ${this.name} has no unit ${name}; it has ${this.model.units.map((one) => one.name).join(', ')}`,
      );
    return { dependsOn: unit.dependsOn, objects: unit.entries.map(({ object }) => object) };
  }

  /**
   * Text for `toMatchSnapshot`, with no Secret's data in it. With no argument it is the whole cluster, a line for each
   * object; with the names of units it is their objects as YAML.
   */
  snapshot(...units: readonly string[]): string {
    return units.length > 0 ? detailOf(units.flatMap((name) => this.unit(name).objects)) : outlineOf(this.model);
  }
}
