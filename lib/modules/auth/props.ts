import type {
  AddonProps,
  BasicAuthCredentials,
  IngressOverride,
  PlacementOverrides,
  SecretReference,
} from '../../addon';
import type { DexConfig } from '../../components/dex/props';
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
   * Changes to the Ingresses of the login pages, under the keys `dex` and `pomerium`.
   * @default - none
   */
  readonly ingresses?: { readonly [key: string]: LoginIngressOverride };
}

/** The login in front of the other modules' UIs. */
export interface AuthConfig {
  readonly provider: AuthProvider;
  /** Required for `sso`: Dex is served at `login.<baseDomain>`, and Pomerium at `pomerium.<baseDomain>`. */
  readonly baseDomain?: string;
  /** Required for `sso`, and otherwise ignored. */
  readonly dex?: DexConfig;
  /**
   * For `sso`, and otherwise ignored.
   * @default - every default of the block
   */
  readonly pomerium?: PomeriumConfig;
  /**
   * For `sso`: certificate authorities as PEM text, which Dex, Pomerium and Grafana trust beside the public ones.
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
