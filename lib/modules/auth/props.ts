import type {
  AddonProps,
  BasicAuthCredentials,
  IngressOverride,
  PlacementOverrides,
  SecretReference,
} from '../../addon';
import type { DexConfig } from '../../components/dex/props';
import type { OidcKubernetesAuth } from '../../components/gangplank/props';
import type { PomeriumConfig } from '../../components/pomerium/props';

export interface AuthProvider {
  /** The authentication in front of every UI: none, basic auth, or single sign-on. */
  readonly type: 'none' | 'basicAuth' | 'sso';
  /**
   * For the type `basicAuth`, and otherwise ignored. A referenced Secret must be in each UI's namespace: for nginx an
   * htpasswd file under `auth`, and for HAProxy a password hash under each user's name.
   * @default - Secrets that `flotilla secrets generate` makes
   * @secret
   */
  readonly basicAuth?: BasicAuthCredentials | SecretReference;
}

export interface LoginIngressOverride extends Omit<IngressOverride, 'disableAuth'> {}

export interface AuthOverrides extends PlacementOverrides {
  /**
   * Changes to the Ingresses of the login pages, under the keys `dex`, `pomerium` and `gangplank`.
   * @default - none
   */
  readonly ingresses?: { readonly [key: string]: LoginIngressOverride };
}

/** The login in front of the other modules' UIs. */
export interface AuthConfig {
  readonly provider: AuthProvider;
  /** Required with `dex`. The login pages are `login`, `pomerium` and `gangplank` under it. */
  readonly baseDomain?: string;
  /** Required for `sso` and for `oidcKubernetesAuth`, and otherwise ignored. */
  readonly dex?: DexConfig;
  /**
   * For `sso`, and otherwise ignored.
   * @default - every default of the block
   */
  readonly pomerium?: PomeriumConfig;
  /** @default - kubectl has no OIDC login */
  readonly oidcKubernetesAuth?: OidcKubernetesAuth;
  /**
   * Certificate authorities as PEM text, which Dex, Pomerium, Gangplank and Grafana trust beside the public ones.
   * @default - none
   */
  readonly oidcTrustedCA?: string;
  /**
   * Placement and Ingresses for the whole module.
   * @default - the cluster's placement
   */
  readonly overrides?: AuthOverrides;
}

/** @validated */
export interface AuthModuleProps extends AuthConfig, AddonProps {}
