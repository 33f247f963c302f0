import type { Reporter } from '../base/diagnostics';
import { FORMATS } from '../base/schema/formats';
import { type Schema, SchemaSet } from '../base/schema/schema';
import type { SchemaValidator } from '../base/schema/validator';
import generated from '../props.schema.json';
import { propsChecks } from './props-checks';

/** The schemas of the interfaces tagged as validated, and of the types they refer to. */
export const PROPS_SCHEMAS = new SchemaSet(generated.definitions as unknown as Record<string, Schema>);

const IS_GOOD = propsChecks(Object.fromEntries(Object.entries(FORMATS).map(([name, { test }]) => [name, test])));
const validators = new WeakMap<SchemaSet, SchemaValidator>();

/** Reports all that is wrong with props, by the schema of their interface, and says whether they are good. */
export function validateProps(schemaName: string, props: unknown, report: Reporter, schemas = PROPS_SCHEMAS): boolean {
  if (schemas === PROPS_SCHEMAS && IS_GOOD[schemaName]?.(props)) return true;
  // Loaded here, since Ajv is only needed to say what is wrong, and for other packages' schemas.
  const explaining = require('../base/schema/validator') as typeof import('../base/schema/validator');
  const validator = validators.get(schemas) ?? new explaining.SchemaValidator(schemas);
  validators.set(schemas, validator);
  return validator.validate(schemas.named(schemaName), props, report);
}

/** The fields of an interface that hold secrets, as dotted paths in which `*` is any list index or map key. */
export function secretFields(schemaName: string): string[] {
  const paths = PROPS_SCHEMAS.secretPaths(PROPS_SCHEMAS.named(schemaName));
  return [...new Set(paths.map((path) => path.join('.')))].sort();
}
