import { type JsonValue, mapStrings, rewriteText } from '../../addon';

/** Holds a dollar sign. Dex has no escape for one, but does not expand what a variable gave. */
export const DOLLAR_VARIABLE = 'DOLLAR_SIGN';

/** Whether a setting is no value at all but Dex's own way to name a variable, as `$NAME` or `${NAME}`. */
export function isVariable(value: unknown): boolean {
  return typeof value === 'string' && /^\$([A-Z_][A-Z\d_]*|\{[A-Z_][A-Z\d_]*\})$/.test(value);
}

/** Dex expands variables in a connector's settings. One in capitals is meant; any other `$` is text. */
export function escapeDollars(settings: JsonValue): JsonValue | undefined {
  return mapStrings(settings, (given) =>
    rewriteText(given, (text) => text.replace(/\$(?!\{?[A-Z_][A-Z\d_]*\b)/g, () => `\${${DOLLAR_VARIABLE}}`)),
  );
}

/** The image runs the whole config file through a Go template engine. */
export function escapeTemplates(config: JsonValue): JsonValue | undefined {
  return mapStrings(config, (given) => rewriteText(given, (text) => text.replaceAll('{{', '{{`{{`}}')));
}
