import { asInt, asText, type Data, type FunctionTable, variadic } from './data';
import { checkSize, TemplateError } from './limits';

/** As sprig converts: what is no number counts as 0. */
function toFloat(value: Data): number {
  const number = typeof value === 'object' ? 0 : Number(value);
  return Number.isFinite(number) ? number : 0;
}

function toInt(value: Data): bigint {
  if (typeof value === 'bigint') return value;
  if (typeof value !== 'string') return BigInt.asIntN(64, BigInt(Math.trunc(toFloat(value))));
  const [, sign, digits = '0'] = /^([-+]?)(0x[\da-f]{1,15}|0o?[0-7]{1,20}|0|[1-9]\d{0,17})(\.0+)?$/i.exec(value) ?? [];
  return BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
}

function fold(values: readonly Data[], step: (a: bigint, b: bigint) => bigint): bigint {
  return values.map(toInt).reduce((a, b) => BigInt.asIntN(64, step(a, b)));
}

function ascending(values: readonly Data[]): bigint[] {
  return values.map(toInt).sort((a, b) => Number(a - b));
}

/** sprig computes these in decimal, so 0.1 + 0.2 is 0.3. */
function foldFloats(values: readonly Data[], step: (a: number, b: number) => number): number {
  const result = values.map(toFloat).reduce((a, b) => Number(step(a, b).toPrecision(15)));
  if (!Number.isFinite(result)) throw new TemplateError('overflows');
  return result;
}

function divisor<T extends bigint | number>(value: T): T {
  if (!value) throw new TemplateError('divides by zero');
  return value;
}

function steps(start: number, stop: number, step: number): Data[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  checkSize(length);
  return Array.from({ length }, (_, at) => BigInt(start + at * step));
}

export const NUMBER_FUNCTIONS: FunctionTable = {
  int: toInt,
  int64: toInt,
  float64: toFloat,
  atoi: (text) => BigInt(/^[-+]?\d{1,18}$/.exec(asText(text))?.[0] ?? 0),
  add: variadic((...values) => fold([0n, ...values], (a, b) => a + b)),
  add1: (value) => fold([value, 1n], (a, b) => a + b),
  sub: (left, right) => fold([left, right], (a, b) => a - b),
  mul: variadic((first, ...rest) => fold([first, ...rest], (a, b) => a * b)),
  div: (left, right) => fold([left, right], (a, b) => a / divisor(b)),
  mod: (left, right) => fold([left, right], (a, b) => a % divisor(b)),
  max: variadic((first, ...rest) => ascending([first, ...rest]).at(-1) ?? 0n),
  min: variadic((first, ...rest) => ascending([first, ...rest])[0] ?? 0n),
  addf: variadic((...values) => foldFloats([0, ...values], (a, b) => a + b)),
  subf: variadic((first, ...rest) => foldFloats([first, ...rest], (a, b) => a - b)),
  mulf: variadic((first, ...rest) => foldFloats([first, ...rest], (a, b) => a * b)),
  floor: (value) => Math.floor(toFloat(value)),
  ceil: (value) => Math.ceil(toFloat(value)),
  until: (count) => steps(0, asInt(count), Math.sign(asInt(count))),
  untilStep: (start, stop, step) => steps(asInt(start), asInt(stop), asInt(step)),
};
