import type { Construct } from 'constructs';
import { passes, type Reporter } from '../base/diagnostics';
import { isJsonObject, type JsonObject } from '../base/json';
import { type Schema, SchemaSet } from '../base/schema/schema';
import type { CommonProps } from '../kernel/common-props';
import type { ServiceMap } from '../kernel/services';
import { PROPS_SCHEMAS, validateProps } from '../kernel/validation';
import type { Services } from './services';

/**
 * What every add-on takes when it is used as a construct.
 * @validated
 */
export interface AddonProps {
  /**
   * Software that you run yourself. Each service wins over what the chart's other add-ons offer.
   * @default - what the cluster has
   */
  readonly services?: Services;
  /**
   * Placement, storage class and mirrors. Each field wins over that of the enclosing `ClusterChart`.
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

/** What is known of an add-on before it is built. Its class has this as the static property `rules`. */
export interface AddonRules<Config, Key extends string = string> {
  /** Its field in a cluster's props: `addons.<key>`. */
  readonly key: Key;
  /**
   * The JSON Schema of its config, which leaves out the fields of `AddonProps`. Mark a field with `secret: true` to keep
   * its value out of messages and of `explain`. A string names the props interface of one of Flotilla's own add-ons.
   */
  readonly schema: JsonObject | string;
  /**
   * Whether it installs the platform's own software. Its namespaces are then exempt from admission policies, its logs
   * count as infrastructure, and `customPatches` reaches its objects.
   * @default false
   */
  readonly system?: boolean;
  /**
   * For one of Flotilla's own add-ons: the part of a cluster's props that has its key, and its place in the fixed order
   * in which add-ons' objects are merged.
   * @default - under `addons`, after Flotilla's own, by key
   */
  readonly builtIn?: { readonly section?: string; readonly order: number };
  /** Reports what a schema cannot state. It gets only config that has passed the schema. */
  check?(config: Config, report: Reporter): void;
  /** The services that it offers to other add-ons. It gets only config that has passed the checks. */
  offers?(config: Config): Services | ServiceMap;
}

/** The class of an add-on, as `use` takes it. */
export interface AddonClass {
  readonly rules: { readonly key: string };
  new (scope: Construct, id: string, props: never): Construct;
}

/** A schema with the set in which its references are found. */
export interface AddonSchema {
  readonly schemas: SchemaSet;
  readonly name: string;
}

const ROOT = 'the config';
const schemaSets = new WeakMap<JsonObject, SchemaSet>();

export function schemaOf({ schema }: Pick<AddonRules<unknown>, 'schema'>): AddonSchema {
  if (typeof schema === 'string') return { schemas: PROPS_SCHEMAS, name: schema };
  const { definitions, $schema: _dialect, ...root } = schema;
  const schemas = schemaSets.get(schema) ?? new SchemaSet({ ...(definitions as object), [ROOT]: root as Schema });
  schemaSets.set(schema, schemas);
  return { schemas, name: ROOT };
}

/** Validates an add-on's props by its schema and then by its checks, and says whether they are good. */
export function checkAddonProps<Config>(rules: AddonRules<Config>, props: Config, report: Reporter): boolean {
  return fitsSchema(rules, props, report) && passes(report, (checks) => rules.check?.(props, checks));
}

function fitsSchema<Config>(rules: AddonRules<Config>, props: Config, report: Reporter): boolean {
  const { schemas, name } = schemaOf(rules);
  if (schemas === PROPS_SCHEMAS || !isJsonObject(props)) return validateProps(name, props, report, schemas);
  const { services, common, units, allowLiteralSecrets, ...config } = props;
  const sharedAreGood = validateProps('AddonProps', { services, common, units, allowLiteralSecrets }, report);
  return validateProps(name, config, report, schemas) && sharedAreGood;
}
