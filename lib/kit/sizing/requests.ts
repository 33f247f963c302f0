import { type JsonObject, type JsonValue, valueAt } from '../../base/json';
import type { Profile } from '../../kernel/common-props';
import { quantityValue } from '../resources';
import type { Requests } from './sizing';

const LEAST_MILLICORES = 5;

/** `small` reserves a quarter of the CPU, and all the memory: a pod that uses more than it asked for is evicted first. */
export function resourcesFor(
  profile: Profile,
  ...[cpu, memory]: Requests
): { requests: { cpu: string; memory: string } } {
  const quarter = Math.max(LEAST_MILLICORES, Math.round(quantityValue(cpu) * 250));
  return { requests: { cpu: profile === 'small' ? `${quarter}m` : cpu, memory } };
}

/** The API server refuses a request above its limit. */
export function requestsWithin(given: JsonValue | undefined, requests: Readonly<Record<string, string>>): JsonObject {
  return Object.fromEntries(
    Object.entries(requests).map(([amount, request]) => {
      const limit = valueAt(given, 'limits', amount);
      return [amount, limit && quantityValue(String(limit)) < quantityValue(request) ? limit : request];
    }),
  );
}
