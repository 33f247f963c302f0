import { Construct } from 'constructs';
import { passes, type Reporter } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import { NETWORK_POLICIES_UNIT } from '../kit/network/policies';
import { ChartState } from './chart-state';
import type { CommonProps } from './common-props';
import { ConfigScope, type Environment, environmentOf, reporterFor, setEnvironment } from './environment';
import { NAMESPACES_UNIT } from './namespaces';
import type { Services } from './services';
import { checkWhenWritten, flushDiagnostics } from './stock-chart';
import { Unit } from './unit';
import { validateProps } from './validation';

/** What every module, plugin and bundle takes when it is used by itself. A `ClusterChart` fills these in. */
export interface AddonProps {
  /**
   * What the rest of the cluster offers, part by part over what the enclosing `ClusterChart` knows.
   * @default - the enclosing ClusterChart's, or nothing
   */
  readonly services?: Services;
  /**
   * Placement, storage class and mirrors, field by field over those of the enclosing `ClusterChart`.
   * @default - the enclosing ClusterChart's, or nothing
   */
  readonly common?: CommonProps;
  /**
   * The units to emit, for a stock chart per install step. `namespaces` is the first step.
   * @default - all
   */
  readonly units?: readonly string[];
  /**
   * Outside `FleetApp`, whether a literal secret may be written into the chart's file.
   * @default false
   */
  readonly allowLiteralSecrets?: boolean;
}

/** What can be said of an addon's config without building it. */
export interface AddonRules<Config> {
  /** The name of its props interface, which is tagged as validated. */
  readonly schema: string;
  /** Its content is the user's own, so policies apply to it. */
  readonly foreign?: boolean;
  /** The rules that a schema cannot state. It gets only config that has passed the schema. */
  check?(config: Config, report: Reporter): void;
  /** What it offers the others. It gets only config that has passed the rules. */
  describe?(config: Config): Services;
}

/** A module, plugin or bundle: a construct that users configure. */
export abstract class Addon extends Construct {
  /**
   * Checks the props and, if they are good, builds. Outside `FleetApp` it throws a `ConfigError` with every error.
   * @internal
   */
  protected assemble<Config>(
    rules: AddonRules<Config>,
    props: Config & AddonProps,
    build: (environment: Environment) => void,
  ): void {
    const { scope } = this.node;
    const report = reporterFor(this);
    const good =
      (scope instanceof ConfigScope && scope.checked) ||
      (validateProps(rules.schema, props, report) && passes(report, (checks) => rules.check?.(props, checks)));
    const { host } = ChartState.of(this);
    if (good) {
      const above = environmentOf(this);
      const environment: Environment = {
        ...above,
        report,
        system: !rules.foreign,
        common: { ...above.common, ...definedOf(props.common), ...host?.common },
        services: { ...definedOf(rules.describe?.(props)), ...above.services, ...definedOf(props.services) },
        allowLiteralSecrets: props.allowLiteralSecrets ?? above.allowLiteralSecrets,
        units: props.units,
      };
      setEnvironment(this, environment);
      build(environment);
      if (props.units) this.keepUnits(props.units, report.at('units'));
    }
    if (host || scope instanceof ConfigScope) return;
    if (environmentOf(this).cluster === undefined) checkWhenWritten(this);
    flushDiagnostics(this);
  }

  private keepUnits(wanted: readonly string[], report: Reporter): void {
    const units = this.node.findAll().filter((construct) => construct instanceof Unit);
    const shared = environmentOf(this).common.networkPoliciesEnabled ? [NETWORK_POLICIES_UNIT] : [];
    const names = [NAMESPACES_UNIT, ...shared, ...units.map((unit) => unit.unitName)];
    for (const name of wanted.filter((one) => !names.includes(one))) {
      report.error(`there is no unit "${name}"; the units are ${names.join(', ')}`, didYouMean(name, names));
    }
    for (const unit of units.filter((one) => !wanted.includes(one.unitName))) unit.drop();
  }
}

/** An explicit `undefined` is the same as an absent field, so it must not hide what lies below. */
export function definedOf<T extends object>(fields: T | undefined): Partial<T> {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}
