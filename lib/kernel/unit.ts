import { Construct } from 'constructs';
import type { JsonValue } from '../base/json';
import { FORMATS, isDnsLabel } from '../base/schema/formats';
import { ChartState } from './chart-state';
import { environmentOf, nameConfig } from './environment';
import type { RuntimeObject } from './inventory';
import type { KubernetesObject } from './kubernetes';
import { Manifest } from './manifest';
import type { UnitInfo, UnitProps } from './model';

/** Taken by Flux's own Kustomization, by our root one, and by a file in the same folder. */
const RESERVED_NAMES = ['flux-system', 'flotilla', 'kustomization'];

/**
 * Objects that are applied together, as one Flux Kustomization. An object belongs to the nearest unit above it.
 * The name lives on in the cluster: Flux deletes what a renamed unit held.
 */
export class Unit extends Construct {
  readonly unitName: string;
  /** @internal */
  readonly info: UnitInfo;

  constructor(scope: Construct, name: string, props: UnitProps = {}) {
    super(scope, freeId(scope, `unit-${name}`));
    const { report, system } = environmentOf(this);
    this.unitName = name;
    this.info = { ...props, foreign: props.foreign ?? !system, name, report, sopsFiles: new Map() };
    const state = ChartState.of(this);
    const owner = state.units.get(name)?.report;
    if (!isDnsLabel(name) || RESERVED_NAMES.includes(name)) {
      const rule = isDnsLabel(name) ? `none of ${RESERVED_NAMES.join(', ')}` : FORMATS['dns-label'].expected;
      report.error(`the unit name "${name}" must be ${rule}`, 'rename it');
    } else if (!owner) {
      state.units.set(name, this.info);
    } else if (!state.slot(rivals).has(`${nameConfig(owner)} ${nameConfig(report)}`)) {
      state.slot(rivals).add(`${nameConfig(owner)} ${nameConfig(report)}`);
      report.error(
        `installs ${name}, and so does ${nameConfig(owner)}`,
        'a cluster can have one: remove or rename either',
      );
    }
  }

  /** Adds plain objects, exactly as they are given. An `undefined` is skipped. */
  add(...objects: readonly (KubernetesObject | undefined)[]): this {
    for (const object of objects) {
      if (object) new Manifest(this, freeId(this, `${object.kind}-${object.metadata.name}`), object);
    }
    return this;
  }

  /** Makes `flotilla diff` stop at a change of this value. The name is unique in the cluster, and is kept for good. */
  guard(name: string, value: JsonValue, consequence: string): void {
    ChartState.of(this).guards.push({ unit: this.unitName, name, value, consequence });
  }

  /** Tells `flotilla verify` of objects that an operator or a hook of this unit makes. */
  makesAtRunTime(...objects: readonly RuntimeObject[]): void {
    const state = ChartState.of(this);
    state.runtimeObjects.push(...objects);
    for (const { kind, name } of objects)
      if (kind === 'Namespace' && !this.info.foreign) state.systemNamespaces.add(name);
  }

  /** @internal */
  drop(): void {
    ChartState.of(this).units.delete(this.unitName);
    this.node.scope?.node.tryRemoveChild(this.node.id);
  }
}

/** The pairs of configs already reported, which clash in every unit that they have. */
function rivals(): Set<string> {
  return new Set();
}

/** An id that is not taken, so that a duplicate becomes our error about the config and not a crash. */
export function freeId(scope: Construct, wanted: string): string {
  let id = wanted;
  for (let count = 2; scope.node.tryFindChild(id); count++) id = `${wanted}-${count}`;
  return id;
}

/** The chart's one unit of a name, for what many addons add to. */
export function sharedUnit(scope: Construct, name: string, props: UnitProps = {}): Unit {
  const { chart } = ChartState.of(scope);
  return (
    (chart.node.tryFindChild(`unit-${name}`) as Unit | undefined) ?? new Unit(chart, name, { foreign: false, ...props })
  );
}
