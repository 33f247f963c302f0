import type { ReleaseOverrides } from '../kernel/helm/chart-facts';
import type { PlacementOverrides } from '../kernel/placement';

/** What a module's block for one Helm-backed package takes. */
export interface PackageProps extends ReleaseOverrides {
  /**
   * Where the package's pods run.
   * @default - where the module's do
   */
  readonly overrides?: PlacementOverrides;
}
