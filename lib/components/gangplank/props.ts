import type { PlacementOverrides, SecretReference } from '../../addon';

/** A page at which users sign in through Dex and get a kubeconfig. The API server must accept Dex's tokens for `clientID`. */
export interface OidcKubernetesAuth {
  /** Whether to run Gangplank, and Dex with it under any provider. It needs `common.apiServerAddress`. */
  readonly enabled: boolean;
  /** The API server's OIDC client id. It is required when the login is enabled. */
  readonly clientID?: string;
  /**
   * That client's secret. Every kubeconfig has it, to refresh its token. A referenced Secret has `clientSecret`.
   * @default - a Secret that `flotilla secrets generate` makes
   * @secret
   */
  readonly clientSecret?: string | SecretReference;
  /**
   * It encrypts the page's cookies. A referenced Secret has `sessionSecurityKey`.
   * @default - a Secret that `flotilla secrets generate` makes
   * @secret
   */
  readonly sessionSecurityKey?: string | SecretReference;
  /** @default ['openid', 'profile', 'email', 'offline_access', 'groups'] */
  readonly scopes?: readonly string[];
  /**
   * The claim that names the kubeconfig's user.
   * @default 'email'
   */
  readonly usernameClaim?: string;
  /**
   * It has no effect: Gangplank no longer reads it.
   * @default - none
   */
  readonly emailClaim?: string;
  /**
   * The namespace of the kubeconfig's context.
   * @default - none
   */
  readonly namespace?: string;
  /**
   * Leaves the cluster's certificate authority out of the kubeconfig, for an API server with a public certificate.
   * @default false
   */
  readonly removeCAFromKubeconfig?: boolean;
  /**
   * Where Gangplank runs.
   * @default - where the module's pods do
   */
  readonly overrides?: PlacementOverrides;
}
