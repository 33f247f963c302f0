import type { FieldPath } from '../diagnostics';
import type { JsonValue } from '../json';

/** The part of JSON Schema that the props interfaces turn into. */
export interface Schema {
  readonly $ref?: string;
  readonly anyOf?: readonly Schema[];
  readonly type?: string | readonly string[];
  readonly const?: JsonValue;
  readonly enum?: readonly JsonValue[];
  readonly format?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: boolean | Schema;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly description?: string;
  /** From the TSDoc tag `@secret`. */
  readonly secret?: unknown;
}

/** Stands for every list index or map key in a path pattern. */
const EVERY = '*';

/** Named schemas that refer to each other. */
export class SchemaSet {
  constructor(readonly definitions: Readonly<Record<string, Schema>>) {}

  named(name: string): Schema {
    const schema = this.definitions[name];
    if (!schema) throw new Error(`No schema for ${name}: tag the interface @validated and run npm run generate`);
    return schema;
  }

  /** The schema that a `$ref` names. */
  target(ref: string): Schema {
    return this.named(decodeURIComponent(ref.slice('#/definitions/'.length)));
  }

  /** The plain forms that a value may take, with references followed and unions spread. */
  forms(schema: Schema): Schema[] {
    if (schema.$ref) return this.forms(this.target(schema.$ref));
    return schema.anyOf ? schema.anyOf.flatMap((branch) => this.forms(branch)) : [schema];
  }

  /** The schemas that may describe the value at a path; none below free-form data or an unknown key. */
  at(schema: Schema, [step, ...rest]: FieldPath): Schema[] {
    if (step === undefined) return [schema];
    return this.forms(schema).flatMap((form) => {
      const child = typeof step === 'number' ? form.items : propertyOf(form, step);
      return child ? this.at(child, rest) : [];
    });
  }

  /** Whether a path ends at or below a property tagged `@secret`. */
  isSecret(schema: Schema, path: FieldPath): boolean {
    return path.some((_, index) => this.at(schema, path.slice(0, index + 1)).some((found) => this.isTagged(found)));
  }

  /** The path patterns of the properties tagged `@secret`. */
  secretPaths(schema: Schema, above: readonly Schema[] = []): string[][] {
    if (this.isTagged(schema)) return [[]];
    return this.forms(schema)
      .filter((form) => !above.includes(form))
      .flatMap((form) =>
        childrenOf(form).flatMap(([step, child]) =>
          this.secretPaths(child, [...above, form]).map((path) => [step, ...path]),
        ),
      );
  }

  private isTagged(schema: Schema): boolean {
    return schema.secret !== undefined || (schema.$ref !== undefined && this.isTagged(this.target(schema.$ref)));
  }
}

function propertyOf({ properties = {}, additionalProperties }: Schema, key: string): Schema | undefined {
  if (Object.hasOwn(properties, key)) return properties[key];
  // An open map goes to a program, and Go's decoders ignore the case of a key.
  const alike = Object.entries(properties).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  if (additionalProperties !== false && alike?.secret !== undefined) return alike;
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

function childrenOf({ properties = {}, items, additionalProperties }: Schema): [string, Schema][] {
  const each = items ?? additionalProperties;
  return typeof each === 'object' ? [...Object.entries(properties), [EVERY, each]] : Object.entries(properties);
}

/** The values that a schema lists, if it lists any. */
export function choicesOf(schema: Schema): readonly JsonValue[] | undefined {
  return schema.const === undefined ? schema.enum : [schema.const];
}

/** Whether a value is of a JSON type that a plain schema takes. */
export function fitsType({ type }: Schema, value: unknown): boolean {
  const actual = jsonTypeOf(value);
  return (
    type === undefined || [type].flat().some((one) => one === actual || (one === 'integer' && actual === 'number'))
  );
}

export function jsonTypeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}
