import type { StringMap } from '../kubernetes';

/** A Secret that you make, in the namespace of each program that reads it. */
export interface SecretRef {
  /** @format dns-subdomain */
  readonly name: string;
  /**
   * Your name for a documented key, such as `{ rootPassword: 'password' }`, where the program allows another.
   * @default - the documented keys
   */
  readonly keys?: StringMap;
}

/** A value that the External Secrets operator copies into the Secret that the program reads. */
export interface ExternalSecretRef {
  readonly externalSecret: {
    /** The name of the store. */
    readonly store: string;
    /** @default 'ClusterSecretStore' */
    readonly storeKind?: 'ClusterSecretStore' | 'SecretStore';
    /** The entry in the store. */
    readonly key: string;
    /**
     * The entry's property for each part of the secret, such as `{ password: 'pw' }`.
     * @default - the part's own name, or the whole entry for a secret of one part
     */
    readonly properties?: StringMap;
  };
}

/** What a secret field takes in place of its value. */
export type SecretReference = SecretRef | ExternalSecretRef;
