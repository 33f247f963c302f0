import { relative } from 'node:path';
import { filesUnder, jsonText, textOf } from './files.mjs';

const VALIDATED = /@validated\b(?:(?!\*\/)[\s\S])*\*\/\s*export (?:interface|type) (\w+)/g;

/** Nothing inside free-form data can be wrong, so validation need not walk it. */
const FREE_FORM = { JsonValue: {}, JsonObject: { type: 'object' } };

const NOT_JSON = ['IConstruct', 'ReadonlyMap'];

function validatedNames(path) {
  return [...textOf(path).matchAll(VALIDATED)].map(([, name]) => name);
}

const sources = () => filesUnder('lib', /\.ts$/).filter((path) => validatedNames(path).length > 0);

/** The library drops the string from a union such as `string | false`. */
function textOrLiteral({ LiteralType, LiteralUnionTypeFormatter, StringType }) {
  const stock = new LiteralUnionTypeFormatter();
  const has = (union, test) => union.getFlattenedTypes().some(test);
  return {
    supportsType: (type) =>
      stock.supportsType(type) &&
      has(type, (one) => one instanceof StringType) &&
      has(type, (one) => one instanceof LiteralType && !one.isString()),
    getDefinition: (type) => ({ anyOf: [{ type: 'string' }, stock.getDefinition(type)] }),
    getChildren: () => [],
  };
}

/** The definitions of the types tagged `@validated` in some files and of all they refer to, and the files read. */
export async function definitionsOf(paths) {
  if (paths.length === 0) return { definitions: {}, read: [] };
  const library = await import('ts-json-schema-generator');
  const { createFormatter, createParser, DEFAULT_CONFIG, SchemaGenerator, ts, UnknownType } = library;
  const config = { ...DEFAULT_CONFIG, extraTags: ['secret', 'validated'], skipTypeCheck: true };
  const program = ts.createProgram(paths, {
    strict: true,
    types: [],
    lib: ['lib.es5.d.ts'],
    module: ts.ModuleKind.Node16,
  });
  const read = new Set();
  const parser = createParser(program, config, (chain) =>
    chain.addNodeParser({
      supportsNode(node) {
        const file = node.getSourceFile()?.fileName;
        if (file && !file.includes('node_modules')) read.add(relative('.', file));
        return ts.isFunctionTypeNode(node) || (ts.isTypeReferenceNode(node) && NOT_JSON.includes(node.typeName.text));
      },
      // JSON has no word for a function, a construct or a Map, so the code that takes one checks it.
      createType: () => new UnknownType(),
    }),
  );
  const names = paths.flatMap(validatedNames);
  const roots = paths
    .flatMap((path) => program.getSourceFile(path).statements)
    .filter((statement) => names.includes(statement.name?.text));
  const formatter = createFormatter(config, (chain) => chain.addTypeFormatter(textOrLiteral(library)));
  const generator = new SchemaGenerator(program, parser, formatter, config);
  const entries = Object.entries(generator.createSchemaFromNodes(roots).definitions)
    .map(([name, schema]) => [name, FREE_FORM[name] ?? schema])
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return { definitions: Object.fromEntries(entries), read: [...read] };
}

/** lib/props.schema.json, from the props interfaces. */
export const propsSchema = {
  name: 'props-schema',
  inputs: sources,
  async run() {
    const { definitions, read } = await definitionsOf(sources());
    const schema = { $schema: 'http://json-schema.org/draft-07/schema#', definitions };
    return { files: { 'lib/props.schema.json': jsonText(schema) }, alsoRead: read };
  },
};
