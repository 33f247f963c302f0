import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { type Diagnostic, formatDiagnostics, Reporter } from '../../lib/base/diagnostics';
import { parseYaml, parseYamlValues, readYamlFile, YAML_LIMITS, type YamlOptions } from '../../lib/base/yaml/reader';
import { toYaml } from '../../lib/base/yaml/writer';

function read(text: string, options?: YamlOptions) {
  const found: Diagnostic[] = [];
  const documents = parseYaml(text, 'f.yaml', new Reporter((one) => found.push(one)), options);
  return { documents, printed: formatDiagnostics(found) };
}

test.each([
  ['2024-01-01', '2024-01-01'],
  ['0755', 493],
  ['0o755', 493],
  ['-0x1F', -31],
  ['089', 89],
  ['1_000', 1000],
  ['1e3', 1000],
  ['1234e5678', '1234e5678'],
  ['12:30', '12:30'],
  ['1.2.3', '1.2.3'],
  ['yes', 'yes'],
  ['TRUE', true],
  ['~', null],
  ['', null],
  ['"true"', 'true'],
  ['!!str 12', '12'],
  ['!!int "12"', 12],
])('%s is read as Go reads it', (text, value) => {
  expect(parseYamlValues(`a: ${text}`, 'f')).toEqual([{ a: value }]);
});

test("Helm's booleans are read on request, keys too", () => {
  expect(parseYamlValues('on: no\nb: "no"', 'f', { yaml11Booleans: true })).toEqual([{ true: false, b: 'no' }]);
});

test('a byte-order mark, CRLF and empty documents change nothing', () => {
  const text = '\uFEFF---\r\n# a\tcomment\r\na: |\r\n  x\r\n  y\r\n---\r\n---\r\nb: 1\r\n';
  expect(parseYamlValues(text, 'f')).toEqual([{ a: 'x\ny\n' }, { b: 1 }]);
  expect(read(text).documents![1]!.lineOf(['b'])).toBe(8);
});

test('positions follow aliases and merge keys, and own keys beat merged ones', () => {
  const text = ['base: &b', '  v: 1.30', '  w: 1', 'list:', '  - w: 2', '    <<: [*b, {v: 9, z: 3}]', '  - *b'];
  const [document] = read(text.join('\n')).documents!;
  expect(document!.value).toMatchObject({
    list: [
      { v: 1.3, w: 2, z: 3 },
      { v: 1.3, w: 1 },
    ],
  });
  const locate = document!.locator({ base: ['list'], cluster: 'c' });
  expect(locate([0, 'v'])).toEqual({ cluster: 'c', source: 'f.yaml:2', field: 'list[0].v' });
  expect([[0, 'w'], [1], [1, 'w'], [0, 'absent', 'x']].map((path) => locate(path).source)).toEqual(
    [5, 7, 3, 5].map((line) => `f.yaml:${line}`),
  );
  expect(document!.sourceTextOf(['list', 1, 'v'])).toBe('1.30');
  expect(document!.sourceTextOf(['list', 1, 'v', 'x'])).toBeUndefined();
});

test.each([
  ['a: 1\npassword: hunter2\npassword: hunter2', 'f.yaml:3: password: is given twice'],
  ['a: 1\npassword: *hunter2', 'f.yaml:2: password: starts with "*"'],
  ['password: !hunter2', 'starts with "!"'],
  ['password: @hunter2', 'reserved character'],
  ['password: "hunter2\\q"', 'backslash'],
  ['password: "hunter2', 'is missing'],
  ['password: |hunter2\n  x', 'is not valid YAML'],
  ['password: hunter2: x', 'in the middle of a value'],
  ['a:\n\tpassword: hunter2', 'f.yaml:2: is not valid YAML: a tab'],
  ['password: {env://A}hunter2', 'starts with "{" is read as a map\n  fix: put the value in quotes'],
  ['password: {{ hunter2 }}', 'has a map or a list as a key'],
  ['a: &a [*a]', 'no anchor of that name ends before it'],
  ['a: .inf', 'not a finite number'],
  ['<<: 1', 'merge key'],
])('%j is refused without being quoted', (text, expected) => {
  const { documents, printed } = read(text);
  expect(documents).toBeUndefined();
  expect(printed).toContain(expected);
  expect(printed).not.toContain('hunter2');
});

test('a repeated key can be let through, and a number that loses digits warns', () => {
  const { documents, printed } = read('a: 1\na: 12345678901234567890', { duplicateKeys: 'allowed' });
  expect(documents).toHaveLength(1);
  expect(printed).toMatch(/^warning: f.yaml:2: a: is too large/);
});

test('input past a limit is refused', () => {
  const nested = (depth: number, inner = 'x') => '['.repeat(depth) + inner + ']'.repeat(depth);
  expect(read(nested(YAML_LIMITS.nesting)).printed).toBe('');
  expect(read(nested(YAML_LIMITS.nesting + 1)).printed).toContain('nested more than 100');
  expect(read(nested(1_000_000)).printed).toContain('nested more than 100');
  expect(read(`a: &a ${nested(60)}\nb: ${nested(60, '*a')}`).printed).toContain('nested more than 100');
  expect(read('#'.repeat(YAML_LIMITS.bytes + 1)).printed).toContain('larger than 16 MiB');
  const levels = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i}, `.repeat(9)}]`);
  expect(read(['a0: &a0 x', ...levels].join('\n')).printed).toMatch(/^[^\n]*more than 200000 values$/);
});

test('a file that is absent or not UTF-8 says so', () => {
  const folder = mkdtempSync(join(tmpdir(), 'flotilla-'));
  writeFileSync(join(folder, 'wide.yaml'), '\uFEFFa: 1', 'utf16le');
  const found: string[] = [];
  for (const name of ['wide.yaml', 'absent.yaml', '.']) {
    expect(readYamlFile(join(folder, name), new Reporter((one) => found.push(one.message)))).toBeUndefined();
  }
  rmSync(folder, { recursive: true });
  expect(found.join('\n')).toMatch(/not UTF-8 text\n.*does not exist\n.*is a folder/);
});

test('what the writer writes is read back', () => {
  const roundTrip = fc.property(fc.json({ maxDepth: 3 }), (json) => {
    const value = { value: JSON.parse(json) };
    expect(JSON.stringify(parseYamlValues(toYaml(value), 'f', { yaml11Booleans: true }))).toBe(JSON.stringify([value]));
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 300 });
});

test('quoted text may go on without more indentation, as in the CRDs that Go tools read', () => {
  const text = 'a:\n  text: \'one\n  two\'\n  next: "three\nfour"\nb: 1\n';
  expect(parseYamlValues(text, 'crd.yaml')).toEqual([{ a: { text: 'one two', next: 'three four' }, b: 1 }]);
});

test('so may quoted text in lists and brackets, and the lines after it keep their numbers', () => {
  const text = "a:\n  - 'one\ntwo'\n  - [x,\n    'three\nfour', 'five\nsix']\n  - |\n    'seven\nb: 1\n";
  const [document] = read(text).documents!;
  expect(document!.value).toEqual({ a: ['one two', ['x', 'three four', 'five six'], "'seven\n"], b: 1 });
  expect(document!.lineOf(['b'])).toBe(10);
});

test('a bracket may close under its key, and one that never closes is named', () => {
  expect(read('a:\n  b: [\n  x,\n\ty\n  ]\n  c: {\n}\nd: 1\n').documents![0]!.value).toEqual({
    a: { b: ['x', 'y'], c: {} },
    d: 1,
  });
  for (const text of ['a: [x\nb: 1\nc: 2\n', 'a: "x\n---\nb: 1\n', `a: "x\n${'b: 1\n'.repeat(50_000)}`]) {
    expect(read(text).printed).toContain('is missing');
  }
});

// The expected values are those of gopkg.in/yaml.v3, which furyctl uses, and of sigs.k8s.io/yaml.
test.each([
  ['{a: 0, <<: {a: 1}}', 0, 1, true],
  ['{a: 1, <<: {a: 1}}', 1, 1, false],
  ['{<<: {a: 1}, a: 0}', 0, 0, false],
  ['{<<: [{a: 1}, {a: 2}]}', 1, 1, false],
])('%s is merged as each tool does, with a warning where they differ', (text, byFuryctl, byKubectl, warns) => {
  for (const [yaml11Booleans, a] of [
    [false, byFuryctl],
    [true, byKubectl],
  ] as const) {
    const { documents, printed } = read(text, { yaml11Booleans });
    expect(documents![0]!.value).toEqual({ a });
    expect(printed).toMatch(warns ? /^warning: f.yaml:1: a: is set above a merge key/ : /^$/);
  }
});

test.each([
  ['image:\n  tag: 1.10', 'warning: f.yaml:2: image.tag: is read as the number 1.1, not as 1.10'],
  ['appVersion: 2.0', 'is read as the number 2, not as 2.0'],
  ['a:\n\u00a0\u00a0b: hunter2', 'warning: f.yaml:2: has a no-break space'],
  ['a:\u00a0hunter2\nb: 1', 'error: f.yaml:1: is not valid YAML: a no-break space'],
  ['password: “hunter2”', 'is in curly quotes'],
  ['```yaml\na: 1\n```', 'code fence'],
  ['a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other', 'conflict markers'],
])('%j has its cause named', (text, expected) => {
  expect(read(text).printed).toContain(expected);
  expect(read(text).printed).not.toContain('hunter2');
});

test('what is spelled as it is meant gives no warning', () => {
  expect(read('version: 1.2\ntag: "1.10"\nratio: 0.50\nnote: 10\u00a0km\nquoted: "“a”"').printed).toBe('');
});
