import type { Construct } from 'constructs';
import { ChartState } from '../../kernel/chart-state';
import { environmentOf } from '../../kernel/environment';

/**
 * Only a `ClusterChart`'s own modules learn of each other. An auth module that is merely beside a UI would leave it
 * open with no sign, so whichever of the two is made second reports it.
 */
interface Sides {
  hasLogin: boolean;
  readonly uninformed: string[];
}

function sides(): Sides {
  return { hasLogin: false, uninformed: [] };
}

function reportOpen(scope: Construct): void {
  const { hasLogin, uninformed } = ChartState.of(scope).slot(sides);
  if (!hasLogin) return;
  for (const name of uninformed.splice(0)) {
    environmentOf(scope).report.error(
      `the UI ${name} would be open, because it does not know of this chart's auth module`,
      'put both among the modules of a ClusterChart, or give the module of the UI services.auth',
    );
  }
}

/** Notes that the chart has an auth module that asks for a login. */
export function noteLogin(scope: Construct): void {
  ChartState.of(scope).slot(sides).hasLogin = true;
  reportOpen(scope);
}

/** Notes a UI that is open only because it was told of no auth service. */
export function noteUninformedUi(scope: Construct, name: string): void {
  ChartState.of(scope).slot(sides).uninformed.push(name);
  reportOpen(scope);
}
