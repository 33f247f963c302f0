import type { JsonObject, JsonValue } from '../json';

// Every general emitter leaves some string bare that Go's readers take for a number, a date or a boolean
// (`0o755`, `1_e3`, `2024-1-1`). This one quotes unless the text is on a short allow-list, and is also much faster.
const BARE = /^[A-Za-z][\w./-]*$/;
const RESERVED = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
const BLOCK = /^[!-~][ -~\n]*$/;
const UNSAFE_IN_BLOCK = / \n|\n\n$| $/;
const UNSAFE_IN_QUOTES = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** YAML allows no longer implicit key. */
const MAX_PLAIN_KEY = 1000;

/** One YAML document, keys in the order given, that kubectl, kustomize and Helm read back unchanged. */
export function toYaml(value: JsonValue): string {
  return isCollection(value) ? collection(value, '', '') : `${inline(value)}\n`;
}

/** Several documents in one file. */
export function toYamlDocuments(values: readonly JsonValue[]): string {
  return values.map(toYaml).join('---\n');
}

type Collection = readonly JsonValue[] | JsonObject;

function isCollection(value: JsonValue): value is Collection {
  if (typeof value !== 'object' || value === null) return false;
  for (const key in value) if ((value as JsonObject)[key] !== undefined) return true;
  return false;
}

/** `lead` replaces the indent on the first line, which may follow a list's dash. */
function collection(value: Collection, indent: string, lead: string): string {
  const deeper = `${indent}  `;
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value as readonly JsonValue[]) {
      const dash = `${text ? indent : lead}- `;
      text += isCollection(item) ? collection(item, deeper, dash) : dash + leaf(item, deeper);
    }
    return text;
  }
  for (const key of Object.keys(value)) {
    const item = (value as JsonObject)[key];
    if (item === undefined) continue;
    const name = quote(key);
    text += (text ? indent : lead) + (name.length > MAX_PLAIN_KEY ? `? ${name}\n${indent}` : name);
    text += isCollection(item) ? `:\n${collection(item, deeper, deeper)}` : `: ${leaf(item, deeper)}`;
  }
  return text;
}

function leaf(value: JsonValue, indent: string): string {
  if (typeof value === 'string' && value.includes('\n') && BLOCK.test(value) && !UNSAFE_IN_BLOCK.test(value)) {
    const lines = value.replace(/^(?=.)/gm, indent);
    return value.endsWith('\n') ? `|\n${lines}` : `|-\n${lines}\n`;
  }
  return `${inline(value)}\n`;
}

function inline(value: JsonValue | undefined): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number' && !Number.isFinite(value)) {
    throw new RangeError(`${value} cannot be written: Kubernetes objects hold finite numbers only`);
  }
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? '[]' : '{}';
  return String(value ?? null);
}

function quote(text: string): string {
  if (BARE.test(text) && (text.length > 5 || !RESERVED.test(text))) return text;
  return JSON.stringify(text).replace(
    UNSAFE_IN_QUOTES,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
