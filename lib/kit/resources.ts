import type { Reporter } from '../base/diagnostics';
import type { ResourceAmounts, Resources } from '../kernel/common-props';

const DECIMAL_EXPONENTS: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};
const AMOUNTS = ['cpu', 'memory'] as const;

/** The number that a valid Kubernetes quantity stands for. */
export function quantityValue(quantity: string): number {
  const [, digits = '', suffix = ''] = /^(.*?)([KMGTPE]i|[numkMGTPE])?$/.exec(quantity) ?? [];
  if (suffix.endsWith('i')) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(suffix.charAt(0)) + 1);
  return suffix === '' ? Number(digits) : Number(`${digits}e${DECIMAL_EXPONENTS[suffix]}`);
}

function exceeds(request: string | undefined, limit: string | undefined): boolean {
  return request !== undefined && limit !== undefined && quantityValue(request) > quantityValue(limit);
}

/** The user's resources merged over the defaults. A default is dropped if it would put a request above its limit. */
export function resolveResources(defaults: Resources, given: Resources = {}): Required<Resources> {
  const requests: Record<string, string | undefined> = {};
  const limits: Record<string, string | undefined> = {};
  for (const amount of AMOUNTS) {
    const request = given.requests?.[amount] ?? defaults.requests?.[amount];
    const limit = given.limits?.[amount] ?? defaults.limits?.[amount];
    const winner = exceeds(request, limit) ? (given.requests?.[amount] ?? limit) : undefined;
    requests[amount] = winner ?? request;
    limits[amount] = winner ?? limit;
  }
  return { requests: requests as ResourceAmounts, limits: limits as ResourceAmounts };
}

/** Reports a request above its limit, for which the API server would refuse every pod. */
export function checkResources({ requests, limits }: Resources = {}, report: Reporter): void {
  for (const amount of AMOUNTS.filter((one) => exceeds(requests?.[one], limits?.[one]))) {
    report
      .at('requests', amount)
      .error(`must not be above the limit of ${limits?.[amount]}`, 'lower it, or raise the limit');
  }
}
