import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { toData } from '../../lib/bundles/template/data';
import { FUNCTIONS } from '../../lib/bundles/template/functions';
import { TemplateError } from '../../lib/bundles/template/limits';
import { parseTemplate } from '../../lib/bundles/template/parse';
import { runTemplate } from '../../lib/bundles/template/run';
import { CONTEXT, filledIn, VECTORS } from '../support/templates';

const run = (text: string) => runTemplate(parseTemplate(text), toData(CONTEXT));

test.each(VECTORS)('%j gives %p', (value, result) => {
  expect(filledIn({ value })).toEqual(
    result instanceof RegExp
      ? { error: expect.stringMatching(new RegExp(`^error: value: .*${result.source}`)) }
      : { values: { value: result } },
  );
});

test('index prints <no value> for a missing key, as Fleet does', () => {
  expect(run('${ index .ClusterLabels "nope" }')).toBe('<no value>');
});

test('a quoted text past column 80 is not folded, where Fleet fails', () => {
  const long = `${'word '.repeat(30)}end`;
  expect(filledIn({ value: `\${ "${long}" }` })).toEqual({ values: { value: long } });
});

test('keys are templates, and a variable is seen by later keys', () => {
  const values = { z: '${ $x }', a: '${ $x := 7 }a', '${ .ClusterName }-key': 1 };
  expect(filledIn(values)).toEqual({ values: { 'c1-key': 1, a: 'a', z: 7 } });
});

test.each([
  ...['randAlphaNum 5', 'uuidv4', 'now', 'genCA "a" 1', 'env "HOME"', 'getHostByName "a"', 'htpasswd "a" "b"'].map(
    (call) => [call, 'depends on chance, the clock or the machine'],
  ),
  ...['toYaml .', 'required "a" 1', 'include "a" .', 'tpl "a" .', 'lookup'].map((call) => [call, 'which Helm has']),
  ['uper "a"', 'did you mean "upper"'],
  ['if false }${ semverCompare "1" "1" }${ end', '"semverCompare" is not one of the supported functions'],
  ['if true', 'has no "end" for its "if"'],
  ['end', 'with no block to belong to'],
  ['$x', 'uses $x, which is not set'],
  ['upper 1', 'upper needs text, not an integer'],
  ['div 1 0', 'divides by zero'],
])('${ %s } is refused at its value', (action, message) => {
  const { error } = filledIn({ a: '${ .ClusterName }', b: [{ c: `\${ ${action} }` }], d: 1 });
  expect(error).toContain('error: b[0].c: ');
  expect(error).toContain(message);
});

test('the manual lists exactly the functions that there are', () => {
  const table = readFileSync(join(__dirname, '../../docs/bundles.md'), 'utf8').split('| Functions')[1].split('\n\n')[0];
  const listed = [...table.matchAll(/`(.*)`/g)].flatMap(([, names]) => names.split(' '));
  expect(listed.sort()).toEqual([...FUNCTIONS.keys()].sort());
});

describe('the limits', () => {
  const nested = (depth: number) => `${'${ if 1 }'.repeat(depth)}x${'${ end }'.repeat(depth)}`;

  test('leave room up to what is stated', () => {
    expect(run(nested(100))).toBe('x');
    expect(run('${ range 100000 }x${ end }')).toHaveLength(100_000);
    expect(run('${ repeat 1048576 "x" }')).toHaveLength(2 ** 20);
  });

  test.each([
    ['a template', 'x'.repeat(2 ** 20 + 1), 'more than 1 MiB'],
    ['a text', '${ repeat 999999999999 "x" }', 'more than 1 MiB'],
    ['a list', '${ until 999999999999 }', 'more than 1 MiB'],
    ['the output', '${ range 2000 }${ repeat 1000 "x" }${ end }', 'more than 1 MiB'],
    ['a doubling text', '${ $x := "x" }${ range 99 }${ $x = print $x $x }${ end }', 'more than 1 MiB'],
    ['a doubling list', '${ $x := 1 }${ range 99 }${ $x = list $x $x }${ end }', 'steps'],
    ['a replacement', '${ $x := repeat 99999 "x" }${ replace "x" $x $x }', 'more than 1 MiB'],
    ['blocks', nested(101), 'more than 100 levels'],
    ['brackets', `\${ ${'('.repeat(50_000)}1 }`, 'more than 100 levels'],
    ['an else-if chain', `\${ if 0 }${'${ else if 0 }'.repeat(20_000)}\${ end }`, 'more than 100 levels'],
    ['a map that holds itself', '${ $d := dict }${ set $d "d" $d }', 'more than 100 levels'],
    ['deep JSON', '${ fromJson (print (repeat 200 "[") (repeat 200 "]")) }', 'more than 100 levels'],
    ['loops', '${ range 100001 }${ end }', 'more than 100000 times'],
    ['loops in loops', '${ range 400 }${ range 400 }${ end }${ end }', 'more than 100000 times'],
    ['variables', Array.from({ length: 1001 }, (_, at) => `\${ $v${at} := 1 }`).join(''), 'more than 1000 variables'],
  ])('stop %s', (_, text, message) => {
    expect(() => run(text)).toThrow(message);
  });
});

describe('for any input', () => {
  const RUNS = { seed: 6, numRuns: 1500 };
  /** Anything but a `TemplateError` would reach the user as a stack trace. */
  const endsCleanly = (text: string) => {
    try {
      expect(run(text).length).toBeLessThanOrEqual(2 ** 20);
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
    }
  };

  test('the parser gives a result or its own error', () => {
    const pieces =
      '${ ${- } -} if else end range with break ( ) | := = , $x $ . .ClusterName " ` \\ /* */ 1 0x 1e 09 0b2 - nil list';
    const soup = fc.array(fc.constantFrom(...pieces.split(' '), ' ', ' ', '\n'), { maxLength: 14 });
    fc.assert(
      fc.property(soup, (parts) => endsCleanly(`\${ ${parts.join('')} }`)),
      RUNS,
    );
  });

  test('each function gives a result or its own error', () => {
    const operand = fc.constantFrom(
      ...'0 -1 3 9223372036854775807 1e308 .5 "" "é(" "%9d%.99f" "+0X1" "+0" nil true . .ClusterValues.list (list) (dict)'.split(
        ' ',
      ),
    );
    const call = fc.tuple(fc.constantFrom(...FUNCTIONS.keys()), fc.array(operand, { maxLength: 4 }));
    fc.assert(
      fc.property(call, ([name, operands]) => endsCleanly(`\${ ${name} ${operands.join(' ')} }`)),
      { ...RUNS, numRuns: 6000 },
    );
  });

  test('values with no action come through unchanged', () => {
    const odd = fc.constantFrom(
      ...'a 1 . - : # \' " \\ ~ | > ? , [ { & * ! % @ = < é no 0x e _'.split(' '),
      ' ',
      '\n',
      '\t',
      '\r',
      '\u0085',
      '\u2028',
      '😀',
    );
    const text = fc.array(odd, { maxLength: 5 }).map((parts) => parts.join(''));
    const leaf = fc.oneof(text, text, fc.integer(), fc.constantFrom(null, true, 0.5, 1e21, 1e-7));
    const value = fc.oneof(leaf, fc.array(fc.oneof(leaf, fc.array(leaf), fc.dictionary(text, leaf)), { maxLength: 3 }));
    fc.assert(
      fc.property(fc.dictionary(text, value, { maxKeys: 3 }), (values) => {
        expect(filledIn({ values, name: '${ .ClusterName }' })).toEqual({ values: { values, name: 'c1' } });
      }),
      RUNS,
    );
  });

  test('the advised escape keeps any text', () => {
    const text = fc.array(fc.constantFrom('${', '}', '$', '{', 'HOME', '-', ' ', '"', "'", '\n', '\t', '😀', ': '), {
      maxLength: 8,
    });
    fc.assert(
      fc.property(text, (parts) => {
        const value = `x${parts.join('')}`;
        const escaped = value.replaceAll('${', () => '${`${`}');
        expect(filledIn({ value: escaped })).toEqual({ values: { value } });
      }),
      RUNS,
    );
  });
});
