import type { JsonValue } from '../base/json';

const WIDTH = 120;
const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** TypeScript that is written as it is, where all other text becomes a literal. */
export class Code {
  constructor(readonly text: string) {}
}

export type Expression =
  Exclude<JsonValue, object> | Code | readonly Expression[] | { readonly [key: string]: Expression | undefined };

/** A call with arguments that are short. */
export function call(name: string, ...args: readonly (string | Code)[]): Code {
  return new Code(`${name}(${args.map(onOneLine).join(', ')})`);
}

/** Text and code, one after the other. */
export function joined(parts: readonly (string | Code)[]): string | Code {
  const present = parts.filter((part) => part !== '');
  if (present.every((part) => typeof part === 'string')) return present.join('');
  if (present.length === 1 && present[0]) return present[0];
  return new Code(template(present));
}

/** An expression that starts `column` characters into a line of the given indent. */
export function sourceOf(value: Expression, indent = '', column = indent.length): string {
  if (typeof value === 'string' && value.trimEnd().includes('\n')) return template([value]);
  const line = onOneLine(value);
  if (typeof value !== 'object' || value === null || value instanceof Code) return line;
  if (column + line.length < WIDTH && !/\n|\\n/.test(line)) return line;
  const deeper = `${indent}  `;
  const lines = itemsOf(value).map(
    ([lead, item]) => `${deeper}${lead}${sourceOf(item, deeper, (deeper + lead).length)},\n`,
  );
  return Array.isArray(value) ? `[\n${lines.join('')}${indent}]` : `{\n${lines.join('')}${indent}}`;
}

function onOneLine(value: Expression): string {
  if (value instanceof Code) return value.text;
  if (typeof value === 'string') return `'${escaped(value).replaceAll("'", "\\'")}'`;
  if (typeof value !== 'object' || value === null) return String(value);
  const items = itemsOf(value).map(([lead, item]) => lead + onOneLine(item));
  if (Array.isArray(value)) return `[${items.join(', ')}]`;
  return items.length > 0 ? `{ ${items.join(', ')} }` : '{}';
}

function itemsOf(value: object): [lead: string, item: Expression][] {
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => [Array.isArray(value) ? '' : `${keyOf(key)}: `, item]);
}

function keyOf(key: string): string {
  // Written any other way, this key would set the object's prototype.
  if (key === '__proto__') return "['__proto__']";
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : onOneLine(key);
}

function template(parts: readonly (string | Code)[]): string {
  const text = (part: string): string =>
    part
      .split('\n')
      .map(escaped)
      .join('\n')
      .replace(/`|\$(?=\{|$)/g, '\\$&');
  return `\`${parts.map((part) => (part instanceof Code ? `\${${part.text}}` : text(part))).join('')}\``;
}

function escaped(text: string): string {
  return text.replace(/[\\\p{C}\p{Zl}\p{Zp}]/gu, (character) =>
    character === '\\' ? '\\\\' : (ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`),
  );
}
