import { readFileSync } from 'node:fs';
import { parseSync } from '@swc/core';
import { filesUnder } from './files.mjs';
import { annotate } from './kubernetes-annotations.mjs';

const PACKAGES = ['node_modules/kubernetes-models', 'node_modules/@kubernetes-models/apimachinery'];
/** The declarations of stable APIs, and of what they are made of. */
const STABLE = /\/(v\d+|resource|intstr|runtime)\/[A-Z]\w*\.d\.ts$/;
const ANYTHING = { 'x-kubernetes-preserve-unknown-fields': true };
/** What TypeScript's types cannot say. */
const SPECIAL = {
  Quantity: { format: 'quantity' },
  IntOrString: { 'x-kubernetes-int-or-string': true },
  JSONSchemaProps: ANYTHING,
};

/**
 * The schemas of Kubernetes' built-in kinds, from the type declarations of `kubernetes-models`, which are made from
 * Kubernetes' OpenAPI document. The file is built, not committed, and spares users a package of 18 MB.
 */
export const kubernetesSchemas = {
  name: 'kubernetes-schemas',
  inputs: () => [],
  run() {
    const definitions = {};
    const kinds = {};
    for (const path of PACKAGES.flatMap((folder) => filesUnder(folder, STABLE))) {
      const { body } = parseSync(readFileSync(path, 'utf8'), { syntax: 'typescript' });
      const { orig, exported } = body.findLast(({ type }) => type === 'ExportNamedDeclaration').specifiers[0];
      const declaration = body.find((item) => item.declaration?.id?.value === orig.value).declaration;
      const name = nameOf(exported.value);
      const members = declaration.body?.body;
      const schema =
        SPECIAL[orig.value.slice(1)] ?? (members ? objectOf(members) : schemaOf(declaration.typeAnnotation));
      definitions[name] = schema;
      const { apiVersion, kind } = schema.properties ?? {};
      if (apiVersion?.enum && kind?.enum) kinds[`${apiVersion.enum[0]}/${kind.enum[0]}`] = name;
    }
    if (!kinds['apps/v1/Deployment']) throw new Error('kubernetes-models is not installed: run npm ci');
    annotate(definitions);
    return { files: { 'lib/review/api/kubernetes-schemas.json': JSON.stringify({ kinds, definitions }) } };
  },
};

/** `IIoK8sApiCoreV1Pod` is `CoreV1Pod`. */
function nameOf(identifier) {
  return identifier.replace(/^IIoK8s(Api(?=[A-Z])|\w+?Pkg(Apis)?)/, '');
}

function objectOf(members) {
  if (members.length === 0) return ANYTHING;
  const typeOf = (member) => schemaOf(member.typeAnnotation.typeAnnotation);
  if (members[0].type === 'TsIndexSignature') return { type: 'object', additionalProperties: typeOf(members[0]) };
  return { type: 'object', properties: Object.fromEntries(members.map((one) => [one.key.value, typeOf(one)])) };
}

function schemaOf(node) {
  switch (node.type) {
    case 'TsKeywordType':
      return { type: node.kind === 'number' ? 'integer' : node.kind };
    case 'TsLiteralType':
      return { type: 'string', enum: [node.literal.value] };
    case 'TsUnionType':
      // To Go an empty string is an absent field, which gets its default.
      return { type: 'string', enum: [...new Set(['', ...node.types.map(({ literal }) => literal.value)])] };
    case 'TsTypeLiteral':
      return objectOf(node.members);
    case 'TsTypeReference':
      if (node.typeName.value === 'Array') return { type: 'array', items: schemaOf(node.typeParams.params[0]) };
      return { $ref: nameOf(node.typeName.value) };
    default:
      throw new Error(`kubernetes-models uses a type that is not known here: ${node.type}`);
  }
}
