import type { AddonProps } from '../../addon';
import type { FleetPart, KuratorVersions, PluginChart } from '../../components/kurator/fleet-part';
import type { PodSecurity } from '../../components/kyverno/pod-security';

export interface FleetKyvernoConfig extends PluginChart {
  /** @default - no policies */
  readonly podSecurity?: PodSecurity;
  /**
   * Namespaces that no policy applies to, beside those of Flux and of all that Flotilla installs.
   * @default - none
   */
  readonly additionalExcludedNamespaces?: readonly string[];
}

/** Admission policies on each member. */
export interface FleetPolicyConfig extends KuratorVersions {
  /** @default - nothing is installed */
  readonly kyverno?: FleetKyvernoConfig;
}

export interface PolicyPart extends FleetPolicyConfig, FleetPart {}

/** @validated */
export interface PolicyPluginProps extends PolicyPart, AddonProps {}
