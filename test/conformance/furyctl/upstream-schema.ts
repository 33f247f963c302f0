import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import { dataPath } from '../support';

/** KFD 1.35.1 and its modules. It has the schemas of the kinds that the data folder lacks. */
export const KFD_CHECKOUT = process.env.FLOTILLA_TEST_KFD;

const rootOf = (kind: string) => `${kind.toLowerCase()}-kfd-v1alpha2.json`;

export interface Leaf {
  /** `[]` is a list's item, and `*` any key of a map. */
  path: string[];
  schema: any;
}

function filesOf(version: string, kind: string): Record<string, any> {
  const folder =
    kind === 'KFDDistribution'
      ? dataPath('upstream/schemas', `kfd-${version}`)
      : `${KFD_CHECKOUT}/distribution/schemas/public`;
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return Object.fromEntries(names.map((name) => [name, JSON.parse(readFileSync(`${folder}/${name}`, 'utf8'))]));
}

export function upstreamValidator(version: string, kind = 'KFDDistribution'): (file: unknown) => boolean {
  const ajv = addFormats(new Ajv({ strict: false }));
  const idOf = (name: string) => `https://kfd.example/public/${name}`;
  for (const [name, schema] of Object.entries(filesOf(version, kind))) ajv.addSchema({ ...schema, $id: idOf(name) });
  return (file) => ajv.validate(idOf(rootOf(kind)), file);
}

/** Every field that has no named field below it. */
export function leavesOf(version: string, kind = 'KFDDistribution'): Leaf[] {
  const files = filesOf(version, kind);
  const walk = (schema: any, file: string, path: string[]): Leaf[] => {
    if (schema.$ref) {
      const [other, pointer = ''] = schema.$ref.split('#');
      const name = other ? basename(other) : file;
      const target = pointer
        .split('/')
        .slice(1)
        .reduce((node: any, step: string) => node[step], files[name]);
      return walk(target, name, path);
    }
    const fields = Object.entries(schema.properties ?? {}).flatMap(([key, child]) => walk(child, file, [...path, key]));
    const each = schema.items ?? schema.additionalProperties;
    const inner = typeof each === 'object' ? walk(each, file, [...path, schema.items ? '[]' : '*']) : [];
    const below = [...fields, ...inner.filter((leaf) => leaf.path.length > path.length + 1)];
    return below.length > 0 ? below : [{ path, schema }];
  };
  return walk(files[rootOf(kind)], rootOf(kind), []);
}

export const nameOf = (path: readonly (string | number)[]) => `.${path.join('.')}`.replaceAll('.[]', '[]');
