import type { JsonValue } from '../../base/json';
import { type Change, causeKey } from './model';

const LONGEST_VALUE = 100;
const CLUSTERS_NAMED = 3;

/** A value on one line. Text is quoted where it could be taken for another type or hide where it ends. */
export function showValue(value: JsonValue | undefined, skip = 0): string {
  if (value === undefined) return '(unset)';
  const plain =
    typeof value === 'string' && /^[\w./<][\w./:@<>=+-]*$/.test(value) && !/^([\d.]+|true|false|null)$/.test(value);
  const text = plain ? value : JSON.stringify(value);
  if (text.length <= LONGEST_VALUE) return text;
  const end = skip + LONGEST_VALUE;
  return `${skip > 0 ? '...' : ''}${text.slice(skip, end)}${end < text.length ? '...' : ''}`;
}

export function showChange(change: Change): string {
  const { action, subject, before, after } = change;
  if (change.fate) return `${subject} ${showFate(change)}`;
  if (change.restarts) return `${subject} restarts`;
  const name = causeKey(change);
  if (before === undefined && after === undefined) return `${name} ${action}`;
  if (action !== 'changed') return `${name} ${action}: ${showValue(before === undefined ? after : before)}`;
  if (before === '<secret>' && after === before) return `${name} changed (a secret)`;
  // Two long values are cut around the first place in which they differ.
  const [a, b] = [JSON.stringify(before), JSON.stringify(after)];
  const skip = Math.max(0, a.split('').findIndex((character, index) => character !== b[index]) - LONGEST_VALUE / 2);
  return `${name} ${showValue(before, skip)} -> ${showValue(after, skip)}`;
}

function showFate({ fate, unit, movesTo, removal }: Change): string {
  if (movesTo !== undefined) {
    const place = movesTo === unit ? 'within its unit' : `to unit ${movesTo}`;
    return `moves ${place}${fate === 'moved' ? '' : ', and may be deleted on the way'}`;
  }
  if (fate === 'deleted') return 'is deleted';
  return fate === 'left' ? `is left running; to remove it: ${removal}` : `may be deleted; to make sure: ${removal}`;
}

export function showClusters(names: readonly string[]): string {
  return names.length > CLUSTERS_NAMED ? `${names.length} clusters` : names.join(', ');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
