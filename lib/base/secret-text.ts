import { type JsonValue, mapStrings } from './json';

/**
 * A secret in free-form text is swapped for a token, which survives parsing, merging and patching. What is then built
 * from the text cannot leak the value, and does not depend on it.
 */
interface Vault {
  readonly entries: { readonly value: JsonValue; readonly origin?: string }[];
  readonly tokens: Map<string, string>;
}

const TOKEN = /flotilla-secret-(\d+)-text/g;
const WHOLE_TOKEN = new RegExp(`^${TOKEN.source}$`);

// Text travels without a construct, and may pass between two copies of this package.
const holder = globalThis as unknown as Record<symbol, Vault | undefined>;
const KEY = Symbol.for('cdk8s-flotilla.secret-text');
holder[KEY] ??= { entries: [], tokens: new Map() };
const { entries, tokens } = holder[KEY];

/** The token for a value. `origin` is the variable or file that it came from, as `--public` takes it. */
export function conceal(value: JsonValue, origin?: string): string {
  const id = JSON.stringify([value, origin]);
  const token = tokens.get(id) ?? `flotilla-secret-${entries.push({ value, origin }) - 1}-text`;
  tokens.set(id, token);
  return token;
}

/** Whether data holds a token, in a value or a key. */
export function holdsConcealed(data: unknown): boolean {
  return entries.length > 0 && (JSON.stringify(data) ?? '').search(TOKEN) >= 0;
}

/** The variables and files behind the tokens in some data. */
export function originsIn(data: unknown): string[] {
  const found = [...(JSON.stringify(data) ?? '').matchAll(TOKEN)];
  return [...new Set(found.flatMap(([, index]) => entries[Number(index)]?.origin ?? []))];
}

export function revealText(text: string): string {
  return text.replace(TOKEN, (token, index) => {
    const entry = entries[Number(index)];
    return entry ? String(entry.value) : token;
  });
}

/** A copy with the values put back. A token that stands alone gives its value with its type. */
export function reveal(data: JsonValue | undefined): JsonValue | undefined {
  return mapStrings(data, (text) => {
    const entry = entries[Number(WHOLE_TOKEN.exec(text)?.[1])];
    return entry ? entry.value : revealText(text);
  });
}

/** A text with something else in place of each token. */
export function withoutTokens(text: string, standIn: string): string {
  return text.replace(TOKEN, () => standIn);
}

/** Escapes or types a text by its real content. The result is as secret as the text was. */
export function rewriteText<T extends JsonValue>(text: string, change: (text: string) => T): T | string {
  if (entries.length === 0 || text.search(TOKEN) < 0) return change(text);
  const real = revealText(text);
  // A token whether or not this value changed, so that the tree is the same for every value.
  return conceal(change(real), originsIn(text)[0]);
}

export function isToken(text: string): boolean {
  return entries.length > 0 && WHOLE_TOKEN.test(text);
}
