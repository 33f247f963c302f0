import type { KeylessCredentials, SecretRef, StringMap } from '../../addon';

/** @format dns-label */
export type StoreReader = string;

/** What the stores of every provider take. */
export interface SecretStoreBase {
  /**
   * Namespaces that may read from it, besides those in which the tree has an ExternalSecret that names it.
   * @default - no others
   */
  readonly namespaces?: readonly StoreReader[];
  /**
   * Namespaces with these labels may too. `{}` is every namespace.
   * @default - no others
   */
  readonly namespaceLabels?: StringMap;
}

export interface AwsSecretStore extends SecretStoreBase {
  readonly type: 'aws';
  /** @pattern ^[a-z]+(-[a-z]+)+-[0-9]+$ */
  readonly region: string;
  /** @default 'SecretsManager' */
  readonly service?: 'SecretsManager' | 'ParameterStore';
  /**
   * Workload identity, or a Secret with the keys `accessKeyId` and `secretAccessKey`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: KeylessCredentials | SecretRef;
}

/** Google Cloud's Secret Manager. */
export interface GcpSecretStore extends SecretStoreBase {
  readonly type: 'gcp';
  /** The project that has the secrets. */
  readonly project: string;
  /**
   * Workload identity, or a Secret with a service account's JSON key under `serviceAccountKey`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: KeylessCredentials | SecretRef;
}

/** Azure Key Vault. */
export interface AzureSecretStore extends SecretStoreBase {
  readonly type: 'azure';
  /** @format url */
  readonly vaultUrl: string;
  readonly tenantId: string;
  /**
   * Workload identity, or a Secret with the keys `clientId` and `clientSecret`.
   * @default - the Secret that the inventory lists
   * @secret
   */
  readonly credentials?: KeylessCredentials | SecretRef;
}

/** A key-value engine of Vault or OpenBao, with the Kubernetes auth method. */
export interface VaultSecretStore extends SecretStoreBase {
  readonly type: 'vault';
  /** @format url */
  readonly server: string;
  /** The auth method's role. */
  readonly role: string;
  /**
   * Where the auth method is mounted. Each cluster needs a mount of its own.
   * @default 'kubernetes'
   */
  readonly authPath?: string;
  /**
   * Where the engine is mounted.
   * @default 'secret'
   */
  readonly path?: string;
  /**
   * The engine's version.
   * @default 'v2'
   */
  readonly version?: 'v1' | 'v2';
  /**
   * Vault's own namespace.
   * @default - the root
   */
  readonly vaultNamespace?: string;
  /**
   * The authority, as PEM text, that signed the server's certificate.
   * @default - a public one did
   * @pattern -----BEGIN CERTIFICATE-----
   */
  readonly trustedCa?: string;
}

export type SecretStore = AwsSecretStore | GcpSecretStore | AzureSecretStore | VaultSecretStore;
