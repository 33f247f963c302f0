import type { JsonObject } from '../../addon';

/** Ruby as one value of Fluentd's config, where a line break would end it and `#` would start a comment. */
export function oneLine(code: string): string {
  return code.trim().replace(/\n\s*/g, '; ');
}

/** A filter that sets each field to its Ruby expression, in which `record` is the log record. */
export function setFields(fields: Readonly<Record<string, string>>, more?: JsonObject): JsonObject {
  const records = Object.entries(fields).map(([field, code]) => ({ [field]: `\${${oneLine(code)}}` }));
  return { record_modifier: { records, ...more } };
}

/** A filter whose Ruby changes `record` in place. The plugin runs code only to fill a field, so it gets one to remove. */
export function changeRecord(code: string, more?: JsonObject): JsonObject {
  return setFields({ _unused: code }, { remove_keys: '_unused', ...more });
}
