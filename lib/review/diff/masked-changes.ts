import { maskCredentials } from '../../base/credentials';
import { type JsonValue, mapStrings } from '../../base/json';
import { type FieldChange, fieldChanges } from './values';

const NUMBERED = /<secret \d+>/g;

/** As `fieldChanges`, safe to print: a credential that changed is listed, with `<secret>` on both sides. */
export function maskedChanges(before: JsonValue, after: JsonValue): FieldChange[] {
  if (fieldChanges(before, after).length === 0) return [];
  const numbers = new Map<string, number>();
  const mask = (credential: string): string => {
    numbers.set(credential, numbers.get(credential) ?? numbers.size);
    return `<secret ${numbers.get(credential)}>`;
  };
  const unnumbered = (text: string): string => text.replace(NUMBERED, '<secret>');
  return fieldChanges(maskCredentials(before, mask), maskCredentials(after, mask)).map((change) => ({
    path: change.path.map(unnumbered),
    before: mapStrings(change.before, unnumbered),
    after: mapStrings(change.after, unnumbered),
  }));
}
