import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import type { RE2JS } from 're2js';
import { asInt, asText, type Data, type FunctionTable, nameKind, quote, show, toData, toJson, variadic } from './data';
import { checkSize, TemplateError } from './limits';

function textsOf(value: Data): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => item !== null).map(show);
}

function join(parts: readonly string[], separator: string): string {
  checkSize(separator.length * (parts.length - 1));
  return parts.join(separator);
}

function split(text: Data, separator: Data): string[] {
  return separator === '' ? [...asText(text)] : asText(text).split(asText(separator));
}

function repeat(count: Data, text: Data): string {
  if (asInt(count) < 0) throw new TemplateError('needs a count that is not negative');
  checkSize(asInt(count) * asText(text).length);
  return asText(text).repeat(asInt(count));
}

function indent(width: Data, text: Data): string {
  const margin = repeat(width, ' ');
  return margin + join(split(text, '\n'), `\n${margin}`);
}

/** Go counts bytes. */
function cut(text: Data, start: number, end?: number): string {
  const bytes = Buffer.from(asText(text)).subarray(start, end);
  if (!isUtf8(bytes)) throw new TemplateError('cuts a character in two');
  return bytes.toString();
}

function digest(algorithm: string, text: Data): string {
  return createHash(algorithm).update(asText(text)).digest('hex');
}

/** Go's engine, which takes linear time whatever the pattern. */
function compile(pattern: Data): RE2JS {
  const source = asText(pattern);
  try {
    return (require('re2js') as typeof import('re2js')).RE2JS.compile(source);
  } catch {
    throw new TemplateError('needs a regular expression');
  }
}

function replaceMatches(pattern: Data, text: Data, replacement: Data, expands: boolean): string {
  const expression = compile(pattern);
  const [source, template] = [asText(text), asText(replacement)];
  const matcher = expression.matcher(source);
  const group = (name: string): string => {
    const number = /^\d+$/.test(name) ? Number(name) : expression.namedGroups()[name];
    return (number !== undefined && number <= matcher.groupCount() && matcher.group(number)) || '';
  };
  let result = '';
  let end: number | undefined;
  while (matcher.find()) {
    // Go ignores an empty match that touches the one before it.
    if (matcher.end() === end) continue;
    result += source.slice(end, matcher.start());
    for (const [piece, braced, bare] of template.matchAll(/\$\$|\$\{(\w+)\}|\$(\w+)|\$|[^$]+/g)) {
      const name = braced ?? bare;
      result += expands ? (name ? group(name) : piece.replace('$$', '$')) : piece;
      checkSize(result.length);
    }
    end = matcher.end();
  }
  return result + source.slice(end);
}

function formatOne(verb: string, precision: number | undefined, value: Data): string {
  if (verb === 'v' && precision === undefined) return show(value);
  if (typeof value === 'string' && verb === 's') return [...value].slice(0, precision).join('');
  if (typeof value === 'string' && verb === 'q') return quote(value);
  if (typeof value === 'boolean' && verb === 't') return String(value);
  if (typeof value === 'bigint' && (verb === 'd' || verb === 'x')) return value.toString(verb === 'd' ? 10 : 16);
  if (typeof value === 'number' && verb === 'f') return value.toFixed(precision ?? 6);
  // Go would write its complaint into the value.
  throw new TemplateError(`cannot write ${nameKind(value)} as %${verb}`, 'use %v, or convert it with int or toString');
}

function printf(format: Data, ...values: Data[]): string {
  let size = 0;
  const text = asText(format).replace(/%([-0]?)(\d{0,3})(?:\.(\d{1,2}))?(.?)/gs, (_, flag, width, precision, verb) => {
    if (verb === '%') return '%';
    if (values.length === 0) throw new TemplateError('is given fewer values than its format has verbs');
    const value = values.shift() ?? null;
    // Go would pad each item.
    if (width && value && typeof value === 'object') throw new TemplateError(`cannot pad ${nameKind(value)}`);
    const one = formatOne(verb, precision && Number(precision), value);
    size += one.length + Number(width);
    checkSize(size);
    if (flag === '0' && one.startsWith('-')) return `-${one.slice(1).padStart(Number(width) - 1, '0')}`;
    return flag === '-' ? one.padEnd(Number(width)) : one.padStart(Number(width), flag || ' ');
  });
  if (values.length > 0) throw new TemplateError('is given more values than its format has verbs');
  return text;
}

export const TEXT_FUNCTIONS: FunctionTable = {
  print: variadic((...values) => {
    const spaced = (at: number): boolean =>
      at > 0 && typeof values[at] !== 'string' && typeof values[at - 1] !== 'string';
    return values.map((value, at) => (spaced(at) ? ' ' : '') + show(value)).join('');
  }),
  println: variadic((...values) => `${values.map(show).join(' ')}\n`),
  printf: variadic(printf),
  toString: (value: Data) => show(value),
  toStrings: textsOf,
  upper: (text) => asText(text).toUpperCase(),
  lower: (text) => asText(text).toLowerCase(),
  title: (text) => asText(text).replace(/(?<![\p{L}\p{N}_])\p{L}/gu, (letter) => letter.toUpperCase()),
  trim: (text) => asText(text).trim(),
  trimAll(characters, text) {
    const [unwanted, all] = [new Set(asText(characters)), [...asText(text)]];
    const stays = (character: string): boolean => !unwanted.has(character);
    return all.slice(all.findIndex(stays), all.findLastIndex(stays) + 1).join('');
  },
  trimPrefix: (prefix, text) => asText(text).slice(asText(text).startsWith(asText(prefix)) ? asText(prefix).length : 0),
  trimSuffix: (suffix, text) =>
    asText(suffix) && asText(text).endsWith(asText(suffix))
      ? asText(text).slice(0, -asText(suffix).length)
      : asText(text),
  nospace: (text) => asText(text).replace(/\s/g, ''),
  quote: variadic((...values) => textsOf(values).map(quote).join(' ')),
  squote: variadic((...values) =>
    textsOf(values)
      .map((text) => `'${text}'`)
      .join(' '),
  ),
  cat: variadic((...values) => textsOf(values).join(' ')),
  replace: (old, replacement, text) =>
    join(old === '' ? ['', ...asText(text), ''] : split(text, old), asText(replacement)),
  repeat,
  substr(from, to, text) {
    const [start, end, length] = [asInt(from), asInt(to), Buffer.byteLength(asText(text))];
    const stop = start >= 0 && (end < 0 || end > length) ? length : end;
    if (Math.max(0, start) > stop || stop > length) throw new TemplateError('is past the end of the text');
    return cut(text, Math.max(0, start), stop);
  },
  trunc: (count, text) => (asInt(count) < 0 ? cut(text, asInt(count)) : cut(text, 0, asInt(count))),
  contains: (part, text) => asText(text).includes(asText(part)),
  hasPrefix: (part, text) => asText(text).startsWith(asText(part)),
  hasSuffix: (part, text) => asText(text).endsWith(asText(part)),
  indent,
  nindent: (width, text) => `\n${indent(width, text)}`,
  split: (separator, text) => new Map(split(text, separator).map((part, at) => [`_${at}`, part])),
  splitList: (separator, text) => split(text, separator),
  join: (separator, list) => join(textsOf(list), asText(separator)),
  sortAlpha: (list) => textsOf(list).sort(),
  b64enc: (text) => Buffer.from(asText(text)).toString('base64'),
  b64dec(text) {
    const bytes = Buffer.from(asText(text), 'base64');
    if (bytes.toString('base64') !== asText(text).replace(/[\r\n]/g, '')) throw new TemplateError('needs base64');
    return bytes.toString();
  },
  sha1sum: (text) => digest('sha1', text),
  sha256sum: (text) => digest('sha256', text),
  regexMatch: (pattern, text) => compile(pattern).matcher(asText(text)).find(),
  regexFind(pattern, text) {
    const matcher = compile(pattern).matcher(asText(text));
    return (matcher.find() && matcher.group()) || '';
  },
  regexReplaceAll: (pattern, text, replacement) => replaceMatches(pattern, text, replacement, true),
  regexReplaceAllLiteral: (pattern, text, replacement) => replaceMatches(pattern, text, replacement, false),
  toJson: (value) => toJson(value),
  toRawJson: (value) => toJson(value, { raw: true }),
  toPrettyJson: (value) => toJson(value, { indent: '  ' }),
  fromJson(text) {
    const source = asText(text);
    try {
      return toData(JSON.parse(source));
    } catch {
      // sprig's answer to what is not JSON.
      return null;
    }
  },
};
