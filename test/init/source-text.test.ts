import fc from 'fast-check';
import { Code, joined, sourceOf } from '../../lib/init/source-text';

const evaluate = (source: string) => new Function('x', `return ${source}`)('X');
const awkward = fc.string({
  unit: fc.constantFrom('`', '$', '{', '}', '\\', "'", '\n', '\r', '\t', '\u2028', '\0', '\ud800', 'é', '1', 'u', ' '),
});

test('any data is written as TypeScript that gives it back', () => {
  const keys = fc.oneof(awkward, fc.constantFrom('__proto__', 'a', 'a-b'));
  const data = fc.oneof(
    fc.json().map((text) => JSON.parse(text)),
    fc.array(fc.dictionary(keys, awkward)),
  );
  const roundTrip = fc.property(data, (value) => {
    expect(JSON.stringify(evaluate(sourceOf(value)))).toBe(JSON.stringify(value));
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 300 });
});

test('text around code stays text', () => {
  const roundTrip = fc.property(fc.array(fc.option(awkward)), (parts) => {
    const expression = joined(parts.map((part) => part ?? new Code('x')));
    expect(evaluate(sourceOf(expression))).toBe(parts.map((part) => part ?? 'X').join(''));
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 300 });
});

test('short data stays on a line, and text of several lines keeps them', () => {
  expect(sourceOf({ a: [1, null], 'b-c': { d: false, e: undefined } })).toBe("{ a: [1, null], 'b-c': { d: false } }");
  expect(sourceOf({ patch: 'a: 1\nb: 2\n' })).toBe('{\n  patch: `a: 1\nb: 2\n`,\n}');
});
