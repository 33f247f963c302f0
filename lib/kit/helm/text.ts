import { isJsonObject, type JsonValue } from '../../base/json';
import { rewriteText } from '../../base/secret-text';

/** Keeps users' text as it is where a chart passes a value through `tpl`, which would run what follows `{{`. */
export function shieldFromTpl<T extends JsonValue | undefined>(value: T): T {
  // No spaces, at which YAML might fold the line, and no quotes, which it might escape.
  if (typeof value === 'string')
    return rewriteText(value, (text) => text.replace(/\{\{+/g, (braces) => `{{\`${braces}\`}}`)) as T;
  if (Array.isArray(value)) return value.map(shieldFromTpl) as JsonValue as T;
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [shieldFromTpl(key), shieldFromTpl(item)])) as T;
}
