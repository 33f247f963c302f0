import { Construct } from 'constructs';
import type { JsonValue } from '../base/json';
import { FORMATS, isDnsLabel } from '../base/schema/formats';
import { ChartState } from './chart-state';
import { DEPENDENCIES } from './dependencies';
import { environmentOf, nameConfig } from './environment';
import type { RuntimeObject } from './inventory';
import type { KubernetesObject } from './kubernetes';
import { type FinalFields, Manifest } from './manifest';
import type { UnitInfo, UnitProps } from './model';
import { checkOwnProps } from './own-props';
import { GUARDS, RUNTIME_OBJECTS, SYSTEM_NAMESPACES } from './records';
import { clusterSoFar, defineRegistry } from './registry';
import { reportInStockApp } from './stock-chart';
import { UNIT, UNITS } from './unit-info';

/** The pairs of add-ons that were reported for a unit of the same name. They tend to clash in every unit. */
const CLASHES = defineRegistry<string>('flotilla/unit-clashes');

/** Taken by Flux's own Kustomization, by our root one, and by a file in the same folder. */
const RESERVED_NAMES = ['flux-system', 'flotilla', 'kustomization'];

/**
 * Objects that are applied together, as one Flux Kustomization. An object belongs to the nearest unit above it.
 * Never rename a unit: the engine treats that as removing one unit and adding another.
 */
export class Unit extends Construct {
  /** Whether a construct is a unit, of this or of another installed copy of the package. */
  static isUnit(construct: object): construct is Unit {
    return UNIT.get(construct) !== undefined;
  }

  readonly unitName: string;
  /** @internal */
  readonly info: UnitInfo;

  constructor(scope: Construct, id: string, given: UnitProps = {}) {
    super(scope, freeId(scope, id));
    const { report, system } = environmentOf(this);
    const { name = id, dependsOn = [], ...props } = checkOwnProps(this, 'UnitProps', given) ? given : {};
    this.unitName = name;
    const named = dependsOn.filter((on) => typeof on === 'string');
    this.info = { ...props, dependsOn: named, foreign: props.foreign ?? !system, name, report, sopsFiles: new Map() };
    UNIT.set(this, this.info);
    this.register();
    for (const on of dependsOn) {
      if (Construct.isConstruct(on)) DEPENDENCIES.add(this, { unit: name, on });
      else if (typeof on !== 'string')
        report.error(`unit ${name} depends on something that is neither a unit's name nor a construct`);
    }
    reportInStockApp(this);
  }

  /** Adds plain objects, exactly as they are given. An `undefined` is skipped. */
  add(...objects: readonly (KubernetesObject | undefined)[]): this {
    for (const object of objects) {
      if (object) new Manifest(this, freeId(this, `${object.kind}-${object.metadata.name}`), object);
    }
    return this;
  }

  /** Adds an object with further fields that are computed once every construct is built. */
  addFinal(object: KubernetesObject, final: FinalFields): this {
    new Manifest(this, freeId(this, `${object.kind}-${object.metadata.name}`), object, { final });
    return this;
  }

  /**
   * Makes `flotilla diff` stop when this value changes. The name must be unique in the cluster, and must never change.
   */
  guard(name: string, value: JsonValue, consequence: string): void {
    GUARDS.add(this, { unit: this.unitName, name, value, consequence });
  }

  /** Tells `flotilla verify` of objects that an operator or a hook of this unit makes. */
  makesAtRunTime(...objects: readonly RuntimeObject[]): void {
    for (const object of objects) {
      RUNTIME_OBJECTS.add(this, object);
      if (object.kind === 'Namespace' && !this.info.foreign) SYSTEM_NAMESPACES.add(this, object.name);
    }
  }

  /** @internal */
  drop(): void {
    ChartState.of(this).unregister(UNITS.name, this.info);
    this.node.scope?.node.tryRemoveChild(this.node.id);
  }

  private register(): void {
    const { name, report } = this.info;
    if (!isDnsLabel(name) || RESERVED_NAMES.includes(name)) {
      const rule = isDnsLabel(name) ? `none of ${RESERVED_NAMES.join(', ')}` : FORMATS['dns-label'].expected;
      report.error(`the unit name "${name}" must be ${rule}`, 'rename it');
      return;
    }
    const cluster = clusterSoFar(this);
    const other = cluster.all(UNITS).find((unit) => unit.name === name);
    if (!other) {
      UNITS.add(this, this.info);
      return;
    }
    const clash = `${nameConfig(other.report)} ${nameConfig(report)}`;
    if (cluster.all(CLASHES).includes(clash)) return;
    CLASHES.add(this, clash);
    report.error(
      `installs ${name}, and so does ${nameConfig(other.report)}`,
      'a cluster can have one: remove or rename either',
    );
  }
}

/** Returns an unused id, so that a duplicate is reported as a config error and does not crash `constructs`. */
export function freeId(scope: Construct, wanted: string): string {
  let id = wanted;
  for (let count = 2; scope.node.tryFindChild(id); count++) id = `${wanted}-${count}`;
  return id;
}
