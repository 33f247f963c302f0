import type { ReleaseOverrides } from '../kernel/helm/chart-facts';
import type { PlacementOverrides } from '../kernel/placement';
import type { Switch } from './switches';

/** What a module's block for one Helm-backed package takes. */
export interface PackageProps extends ReleaseOverrides {
  /**
   * Where the package's pods run.
   * @default - where the module's do
   */
  readonly overrides?: PlacementOverrides;
}

/** The block of a package that a module can do without. */
export interface OptionalPackageProps extends PackageProps, Switch {}

/** The same, for one that runs where its owner does. */
export interface OptionalReleaseProps extends ReleaseOverrides, Switch {}
