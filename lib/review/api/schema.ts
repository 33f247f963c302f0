import type { JsonValue } from '../../base/json';
import generated from './kubernetes-schemas.json';

/** An OpenAPI schema as Kubernetes reads it, for a built-in kind or in a CRD. */
export interface Schema {
  readonly $ref?: string;
  readonly type?: string;
  readonly format?: string;
  readonly nullable?: boolean;
  readonly default?: JsonValue;
  readonly enum?: readonly JsonValue[];
  readonly pattern?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly 'x-kubernetes-int-or-string'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-list-type'?: string;
  readonly 'x-kubernetes-list-map-keys'?: readonly string[];
}

/** The minor version of Kubernetes that the package `kubernetes-models` describes. */
export const SCHEMAS_MINOR = 36;

const { kinds, definitions } = generated as {
  readonly kinds: Readonly<Record<string, string>>;
  readonly definitions: Readonly<Record<string, Schema>>;
};

export const OBJECT_META: Schema = { $ref: 'MetaV1ObjectMeta' };

/** The stable built-in kinds, as `apps/v1/Deployment`. */
export const STABLE_KINDS: readonly string[] = Object.keys(kinds).filter((kind) => !kind.endsWith('List'));

export function builtInSchema({ apiVersion, kind }: { apiVersion: string; kind: string }): Schema | undefined {
  return definitions[kinds[`${apiVersion}/${kind}`] ?? ''];
}

export function resolved(schema: Schema): Schema {
  return schema.$ref === undefined ? schema : (definitions[schema.$ref] ?? {});
}
