import { isGoDuration } from './durations';

interface Field {
  readonly min: number;
  readonly max: number;
  readonly names?: readonly string[];
}

const FIELDS: readonly Field[] = [
  { min: 0, max: 59 },
  { min: 0, max: 23 },
  { min: 1, max: 31 },
  { min: 1, max: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { min: 0, max: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

/** Whether robfig/cron's standard parser, which CronJobs and Velero use, takes a schedule without a time zone. */
export function isCron(text: string): boolean {
  if (text.startsWith('@every ')) return isGoDuration(text.slice('@every '.length));
  if (text.startsWith('@')) return /^@(yearly|annually|monthly|weekly|daily|midnight|hourly)$/.test(text);
  const words = text.trim().split(/\s+/);
  return (
    words.length === FIELDS.length &&
    FIELDS.every((field, index) => words[index]?.split(',').every((range) => isRange(range, field)))
  );
}

function isRange(text: string, field: Field): boolean {
  const match = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(text);
  if (!match || Number(match[3]) === 0) return false;
  const [, first, last = first] = match;
  if (first === undefined || last === undefined) return true;
  const [start, end] = [numberOf(first, field), numberOf(last, field)];
  return field.min <= start && start <= end && end <= field.max;
}

function numberOf(word: string, { min, names = [] }: Field): number {
  if (/^\d+$/.test(word)) return Number(word);
  const index = names.indexOf(word.toLowerCase());
  return index < 0 ? Number.NaN : min + index;
}
