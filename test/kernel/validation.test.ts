import { execFileSync } from 'node:child_process';
import { type Diagnostic, Reporter } from '../../lib/base/diagnostics';
import { formatNamed } from '../../lib/base/schema/formats';
import { SchemaSet } from '../../lib/base/schema/schema';
import { SchemaValidator } from '../../lib/base/schema/validator';
import { PROPS_SCHEMAS } from '../../lib/kernel/validation';

const script = `import { definitionsOf } from './scripts/props-schema.mjs';
console.log(JSON.stringify((await definitionsOf(['test/kernel/fixtures/sample-props.ts'])).definitions));`;
const schemas = new SchemaSet(JSON.parse(execFileSync('node', ['--input-type=module', '-e', script]).toString()));
const validator = new SchemaValidator(schemas);

function check(props: object) {
  const found: Diagnostic[] = [];
  const good = validator.validate(schemas.named('SampleProps'), props, new Reporter((one) => found.push(one)));
  expect(good).toBe(found.length === 0);
  return found.map(({ field, message, fix }) => `${field}: ${message}${fix ? ` | ${fix}` : ''}`);
}

test('good props pass unchanged, and undefined is absent', () => {
  const props = { mode: 'dual', store: undefined, stray: undefined, labels: { a: undefined }, values: { a: [null] } };
  expect(check(props)).toEqual([]);
  expect(props).not.toHaveProperty('password');
});

test.each([
  [{ mode: 'duel' }, 'mode: must be "none", "single" or "dual", not "duel" | did you mean "dual"?'],
  [{ mode: undefined }, 'mode: is required | add it'],
  [{ mode: undefined, mdoe: 'dual' }, /^mdoe: unknown field; the fields here are mode, .* did you mean "mode"\?$/],
  [{ password: 1234 }, /^password: must be a string, a map with name or .* not a number \| put the value in quotes$/],
  [{ password: { name: 'a', keys: { k: 1 } } }, /^password.keys.k: must be a string/],
  [{ password: { externalSecret: {} } }, 'password.externalSecret.key: is required | set it to a string'],
  [{ password: { other: 1 } }, 'password: must be a map with name or a map with externalSecret'],
  [{ store: { type: 'disk', size: '10GB' } }, /^store.size: must be a Kubernetes quantity .*, not "10GB"$/],
  [{ store: { type: 'tape' } }, 'store.type: must be "disk" or "s3", not "tape"'],
  [{ store: {} }, 'store.type: is required | set it to "disk" or "s3"'],
  [{ hooks: {} }, 'hooks: must be a list, not a map | write it as a list'],
  [{ labels: { 'a/b': true } }, 'labels.a/b: must be a string, not a boolean | put the value in quotes'],
  [{ replicas: '2' }, 'replicas: must be a number, not a string | remove the quotes'],
  [{ replicas: 0 }, 'replicas: must be >= 1'],
  [{ values: null }, 'values: must be a map, not null | give it a value, or leave it out if it is optional'],
])('%j gets one message', (props, expected) => {
  const line = typeof expected === 'string' ? expected : expect.stringMatching(expected);
  expect(check({ mode: 'none', ...props })).toEqual([line]);
});

test('all errors come at once, and none shows a secret', () => {
  const found = check({ mode: 1, hooks: [{ url: 'hunter2' }], endpoint: 'me:hunter2@host', labels: 'hunter2' });
  expect(found.map((line) => line.split(':')[0]).sort()).toEqual(['endpoint', 'hooks[0].url', 'labels', 'mode']);
  expect(found.join()).not.toContain('hunter2');
});

test('secret fields are listed', () => {
  expect(schemas.secretPaths(schemas.named('SampleProps'))).toEqual([['password'], ['hooks', '*', 'url']]);
});

test('every format that the props ask for exists', () => {
  const asked = [...JSON.stringify(PROPS_SCHEMAS.definitions).matchAll(/"format":"([^"]*)"/g)];
  expect(() => asked.map(([, name]) => formatNamed(name!))).not.toThrow();
  expect(() => formatNamed('colour')).toThrow('is not one of');
});
