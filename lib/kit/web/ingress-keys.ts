import type { Reporter } from '../../base/diagnostics';
import { didYouMean } from '../../base/suggest';

/** Warns of a key under `overrides.ingresses` that names no UI. KFD accepts any key there, so it is no error. */
export function checkIngressKeys(ingresses: object | undefined, known: readonly string[], report: Reporter): void {
  for (const key of Object.keys(ingresses ?? {}).filter((one) => !known.includes(one))) {
    const has = known.length > 0 ? `the UIs of this module are ${known.join(', ')}` : 'this module has no UI';
    report.at(key).warn(`has no effect: ${has}`, didYouMean(key, known) ?? 'remove it');
  }
}
