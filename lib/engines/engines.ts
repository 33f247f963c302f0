import type { Inventory } from '../kernel/inventory';
import { ARGO_CD } from './argo-cd/engine';
import type { Engine } from './engine';
import { FLUX } from './flux/engine';
import { RANCHER_FLEET } from './rancher-fleet/engine';

/** As `--delivery` and the inventory spell it. */
export type EngineName = Inventory['delivery'];

export const ENGINES: Readonly<Record<EngineName, Engine>> = {
  flux: FLUX,
  'rancher-fleet': RANCHER_FLEET,
  'argo-cd': ARGO_CD,
};

export const DEFAULT_ENGINE: EngineName = 'flux';

export function engineOf(name: EngineName = DEFAULT_ENGINE): Engine {
  return ENGINES[name];
}
