import { TemplateError } from './limits';

export interface Token {
  readonly type: 'string' | 'number' | 'variable' | 'field' | 'word' | 'sign';
  /** For a string, its content. */
  readonly text: string;
  /** No space comes before it, as in `$x.name`. */
  readonly attached: boolean;
}

export interface Action {
  readonly offset: number;
  readonly tokens: readonly Token[];
}

const NAME = '[\\p{L}\\p{N}_]';
const TOKEN = new RegExp(
  [
    '(?<number>[-+]?\\.?\\d(?:[eE][-+]|[\\w.])*)',
    `(?<variable>\\$${NAME}*)`,
    `(?<field>\\.${NAME}*)`,
    `(?<word>${NAME}+)`,
    '(?<sign>:=|[=|(),])',
  ].join('|'),
  'uy',
);
const SPACE = ' \t\r\n';
const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export const LITERAL_FIX = 'to keep a "${" as it is, write ${"${"}, or set helm.disablePreProcess';

/** Cuts a template into text and actions, with `${-` and `-}` applied and comments left out. */
export function scan(source: string): (string | Action)[] {
  const pieces: (string | Action)[] = [];
  let at = 0;
  for (let offset = source.indexOf('${'); offset >= 0; offset = source.indexOf('${', at)) {
    const trims = source[offset + 2] === '-' && isSpace(source[offset + 3]);
    let end = offset;
    while (trims && end > at && isSpace(source[end - 1])) end--;
    pieces.push(source.slice(at, end));
    const inside = offset + (trims ? 4 : 2);
    const comment = source.startsWith('/*', inside);
    const tokens: Token[] = [];
    at = comment ? source.indexOf('*/', inside + 2) + 2 : scanTokens(source, inside, tokens, offset);
    const trimsAfter = isSpace(source[at]) && source.startsWith('-}', at + 1);
    if (at < inside || (!trimsAfter && source[at] !== '}')) fail('has a comment that does not end in */}', offset);
    at += trimsAfter ? 3 : 1;
    while (trimsAfter && isSpace(source[at])) at++;
    if (!comment) pieces.push({ offset, tokens });
  }
  return [...pieces, source.slice(at)];
}

function isSpace(character: string | undefined): boolean {
  return character !== undefined && SPACE.includes(character);
}

function fail(message: string, offset: number, fix = LITERAL_FIX): never {
  throw new TemplateError(message, fix, offset);
}

/** Gives the place of the closing delimiter. */
function scanTokens(source: string, start: number, tokens: Token[], offset: number): number {
  let attached = false;
  for (let at = start; at < source.length; ) {
    const first = source[at];
    if (first === '}' || (isSpace(first) && source.startsWith('-}', at + 1))) return at;
    if (isSpace(first)) {
      at++;
    } else if (first === '"' || first === '`') {
      const end = endOfString(source, at, offset);
      const body = source.slice(at + 1, end);
      tokens.push({ type: 'string', text: first === '`' ? body : unescaped(body, offset), attached });
      at = end + 1;
    } else {
      TOKEN.lastIndex = at;
      const [type, text] = Object.entries(TOKEN.exec(source)?.groups ?? {}).find(([, found]) => found) ?? [];
      if (!text) fail('has a character that cannot stand between "${" and "}"', offset);
      tokens.push({ type: type as Token['type'], text, attached });
      at += text.length;
      if (type === 'field' && /[-/]/.test(source[at] ?? '')) {
        fail(`has "${source[at]}" in the name of a field`, offset, 'write such a key as: index .ClusterLabels "a-b"');
      }
    }
    attached = !isSpace(first);
  }
  return fail('has a "${" that no "}" closes', offset);
}

function endOfString(source: string, start: number, offset: number): number {
  const mark = source[start];
  for (let at = start + 1; at < source.length && (mark === '`' || source[at] !== '\n'); at++) {
    if (source[at] === mark) return at;
    if (mark === '"' && source[at] === '\\') at++;
  }
  return fail('has a quoted text that does not end', offset);
}

function unescaped(body: string, offset: number): string {
  return body.replace(/\\(x[0-7][\da-fA-F]|u[\da-fA-F]{4}|[01][0-7]{2}|.)/gs, (_, code: string) => {
    if (code.length > 1) return String.fromCharCode(Number(code.replace(/^[xu]/, '0x').replace(/^(?=\d\d)/, '0o')));
    if (code === '"' || code === '\\') return code;
    return ESCAPES[code] ?? fail('has an unknown escape in a quoted text', offset, 'double the backslash');
  });
}
