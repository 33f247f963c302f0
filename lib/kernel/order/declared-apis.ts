import { isBuiltInGroup } from '../built-in-apis';
import type { UnitTraits } from './unit-traits';

/** If the cluster lists its `apis`, reports each API that one of our units needs and nothing provides. */
export function checkDeclaredApis(units: readonly UnitTraits[], declared: readonly string[] | undefined): void {
  // A user's chart may bring any API, which only `flotilla verify` can tell.
  if (!declared || units.some(({ hasUnknownChart }) => hasUnknownChart)) return;
  const served = [...declared, ...units.flatMap(({ provides, defines }) => [...provides, ...defines])];
  const groupOf = (api: string): string => api.split('/')[0] ?? '';
  const isServed = (api: string): boolean =>
    isBuiltInGroup(groupOf(api)) || served.some((one) => one === api || one === groupOf(api) || groupOf(one) === api);
  for (const { info, uses, needs } of units.filter(({ info }) => !info.foreign)) {
    const missing = [...new Set([...uses, ...needs].filter((api) => !isServed(api)).map(groupOf))];
    if (missing.length === 0) continue;
    info.report.error(
      `unit ${info.name} needs the API ${missing.join(' and ')}, which is not in the cluster's apis and which nothing installs`,
      'install what brings it, or add it to apis',
    );
  }
}
