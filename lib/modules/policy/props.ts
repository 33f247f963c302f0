import type {
  AddonProps,
  IngressOverride,
  OptionalReleaseProps,
  PlacementOverrides,
  ReleaseOverrides,
} from '../../addon';

/** @format dns-label */
export type NamespaceName = string;

/** What both policy engines take. */
export interface PolicyEngineConfig extends ReleaseOverrides {
  /** Whether to install the default set of policies. */
  readonly installDefaultPolicies: boolean;
  /**
   * Namespaces that no policy applies to, your own included. Those of Flux and of all that Flotilla installs never need
   * to be listed.
   * @default - none
   */
  readonly additionalExcludedNamespaces?: readonly NamespaceName[];
  /**
   * Where the engine's pods run.
   * @default - the module's placement
   */
  readonly overrides?: PlacementOverrides;
}

export interface GatekeeperConfig extends PolicyEngineConfig {
  /** What the default constraints do with a violation: refuse it, only record it, or let it pass with a warning. */
  readonly enforcementAction: 'deny' | 'dryrun' | 'warn';
  /**
   * The chart and values of Gatekeeper Policy Manager.
   * @default - ours
   */
  readonly policyManager?: OptionalReleaseProps;
}

export interface KyvernoConfig extends PolicyEngineConfig {
  /** Whether the default policies only report a violation or refuse it. */
  readonly validationFailureAction: 'Audit' | 'Enforce';
  /**
   * The chart and values of Kyverno's own policy chart.
   * @default - ours
   */
  readonly policies?: ReleaseOverrides;
}

export interface PolicyOverrides extends PlacementOverrides {
  /**
   * Changes to the Ingress of Gatekeeper Policy Manager, under the key `gpm`.
   * @default - none
   */
  readonly ingresses?: { readonly [key: string]: IngressOverride };
}

/** Admission policies. */
export interface PolicyConfig {
  /** The engine. */
  readonly type: 'none' | 'gatekeeper' | 'kyverno';
  /** Required for the type `gatekeeper`, and otherwise ignored. */
  readonly gatekeeper?: GatekeeperConfig;
  /** Required for the type `kyverno`, and otherwise ignored. */
  readonly kyverno?: KyvernoConfig;
  /**
   * Placement and Ingresses for the whole module.
   * @default - the cluster's placement
   */
  readonly overrides?: PolicyOverrides;
}

/** @validated */
export interface PolicyModuleProps extends PolicyConfig, AddonProps {}
