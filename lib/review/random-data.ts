import { isJsonObject, type JsonValue } from '../base/json';

/** Replaces what a chart generates randomly at each render. It is valid as base64 and as a DNS label. */
export const RANDOM = 'randomperrun';

const PEM_BLOCK = /-----BEGIN [A-Z ]+-----[^-]+-----END [A-Z ]+-----/g;
/** Ends a word. A date or a time stays one word, and so does base64 with its padding. */
const SEPARATOR = /(\s+|["',@]|(?<!\d)[-:]|[-:](?!\d)|=(?=\w))/;

/** One of two renders of the same input, with `RANDOM` in place of each word in which the other differs. */
export function withoutRandomData<T extends JsonValue | undefined>(first: T, second: JsonValue | undefined): T {
  return common(first, second) as T;
}

function common(first: JsonValue | undefined, second: JsonValue | undefined): JsonValue | undefined {
  if (first === second || second === undefined) return first;
  if (typeof first === 'number') return 0;
  if (typeof first === 'string') return commonText(first, String(second));
  if (Array.isArray(first)) return first.map((item, index) => common(item, Object(second)[index]) ?? null);
  if (!isJsonObject(first) || !isJsonObject(second)) return first;
  return Object.fromEntries(Object.entries(first).map(([key, item]) => [key, common(item, second[key])]));
}

function commonText(first: string, second: string): string {
  // Two certificates share some lines by chance.
  const drawn = (text: string, other: string): string[] =>
    text.replace(PEM_BLOCK, (block) => (other.includes(block) ? block : RANDOM)).split('\n');
  const [ours, theirs] = [drawn(first, second), drawn(second, first)];
  if (ours.length !== theirs.length) return commonEnds(ours.join('\n'), theirs.join('\n'));
  return ours.map((line, index) => commonEnds(line, theirs[index] ?? '')).join('\n');
}

/** Keeps the words before the first difference and after the last. */
function commonEnds(first: string, second: string): string {
  if (first === second) return first;
  const [ours, theirs] = [first.split(SEPARATOR), second.split(SEPARATOR)];
  const longest = Math.min(ours.length, theirs.length) - 1;
  let [head, tail] = [0, 0];
  while (head < longest && ours[head] === theirs[head]) head++;
  while (head + tail < longest && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  return [...ours.slice(0, head), RANDOM, ...ours.slice(ours.length - tail)].join('');
}
