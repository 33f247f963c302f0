import type { PackageProps, SecretReference } from '../../addon';

/** A connector's settings, as Dex documents them. A referenced Secret holds a secret field under the field's name. */
export interface DexConnectorSettings {
  /** @secret */
  readonly clientSecret?: string | SecretReference;
  /** @secret */
  readonly bindPW?: string | SecretReference;
  /** @secret */
  readonly keystonePassword?: string | SecretReference;
  /** @secret */
  readonly password?: string | SecretReference;
  readonly [key: string]: unknown;
}

/** A source of identities. */
export interface DexConnector {
  /** Such as `ldap`, `oidc` or `github`. */
  readonly type: string;
  /** @minLength 1 */
  readonly id: string;
  /**
   * What the login page calls it.
   * @minLength 1
   */
  readonly name: string;
  readonly config?: DexConnectorSettings;
  readonly [key: string]: unknown;
}

/** An application that signs its users in through Dex, with any further field that Dex documents. */
export interface DexStaticClient {
  /** Required unless `idEnv` names a variable that holds it. */
  readonly id?: string;
  /** @minLength 1 */
  readonly name: string;
  /**
   * A referenced Secret holds it under `secret`.
   * @default - none for a `public` client; else a Secret that you make, which the inventory lists
   * @secret
   */
  readonly secret?: string | SecretReference;
  readonly [key: string]: unknown;
}

export interface DexExpiry {
  /**
   * How often the signing keys are replaced.
   * @default '6h'
   * @format go-duration
   */
  readonly signingKeys?: string;
  /**
   * How long an ID token is good for.
   * @default '24h'
   * @format go-duration
   */
  readonly idTokens?: string;
}

export interface DexConfig extends PackageProps {
  /** At least one. */
  readonly connectors: readonly DexConnector[];
  /**
   * Clients beside Pomerium.
   * @default - none
   */
  readonly additionalStaticClients?: readonly DexStaticClient[];
  readonly expiry?: DexExpiry;
}
