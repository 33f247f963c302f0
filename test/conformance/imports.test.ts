import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseObjects } from '../../lib/engines/parse-objects';
import { definedApi } from '../../lib/kernel/kubernetes';
import { needs, realCrd } from './support';

const FOLDER = join(__dirname, '../../imports/crds');
const compact: any[] = readdirSync(FOLDER).flatMap((name) =>
  parseObjects(readFileSync(join(FOLDER, name), 'utf8'), name),
);

/** What our schema lets through, or leaves no way to say, that the real one would refuse. */
function differences(ours: any, real: any, path: string): string[] {
  if (real['x-kubernetes-preserve-unknown-fields'] && !real.properties) return [];
  const types = real['x-kubernetes-int-or-string'] ? ['integer', 'string'] : [real.type];
  if (real.type === 'number') types.push('integer');
  if (ours.type && !types.includes(ours.type)) return [`${path} is ${types.join(' or ')}, not ${ours.type}`];
  const below = (own: any, other: any, at: string) => {
    if (typeof own !== 'object') return [];
    if (other) return differences(own, other, at);
    return real['x-kubernetes-preserve-unknown-fields'] ? [] : [`${at} does not exist`];
  };
  const isOpen = !ours.properties || ours['x-kubernetes-preserve-unknown-fields'];
  return [
    ...(ours.enum ?? [])
      .filter((value) => real.enum?.includes(value) === false)
      .map((value) => `${path} cannot be ${value}`),
    ...(isOpen ? [] : (real.required ?? []))
      .filter((key) => !ours.properties[key] && real.properties?.[key]?.default === undefined)
      .map((key) => `${path}.${key} is required`),
    ...Object.entries(ours.properties ?? {})
      .filter(([key]) => path !== '' || key !== 'metadata')
      .flatMap(([key, own]) => below(own, real.properties?.[key] ?? real.additionalProperties, `${path}.${key}`)),
    ...below(ours.items, real.items, `${path}[]`),
    ...below(ours.additionalProperties, real.additionalProperties, `${path}.*`),
  ];
}

test('the comparison sees a wrong field, type, value and a missing one', () => {
  const text = { type: 'string' };
  const real = { type: 'object', required: ['c'], properties: { a: { ...text, enum: ['x'] }, b: text, c: text } };
  const ours = { type: 'object', properties: { a: { ...text, enum: ['y'] }, b: { type: 'integer' }, d: text } };
  expect(differences(ours, real, '')).toEqual([
    '.c is required',
    '.a cannot be y',
    '.b is string, not integer',
    '.d does not exist',
  ]);
});

needs({ data: true }).describe('imports/crds agrees with the real CRDs', () => {
  test.each(compact.map((crd) => [definedApi(crd), crd]))('%s', async (api, { spec }) => {
    const real = (await realCrd(api))?.spec;
    expect(real).toMatchObject({ scope: spec.scope, names: { plural: spec.names.plural } });
    for (const { name, schema } of spec.versions) {
      const version = real.versions.find((one) => one.name === name);
      expect({ name, served: version?.served }).toEqual({ name, served: true });
      expect(differences(schema.openAPIV3Schema, version.schema.openAPIV3Schema, '')).toEqual([]);
    }
  });
});
