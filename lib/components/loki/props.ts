import type { SecretReference } from '../../addon';

/** A Loki outside the cluster. */
export interface CentralLoki {
  /**
   * Its address, such as `https://logs.example.com`.
   * @format url
   */
  readonly url: string;
  /**
   * A Secret in `logging` with the keys `username` and `password`, for basic auth; or `none` for a Loki with no login.
   * @default - the Secret `central-loki`, which the inventory lists
   * @secret
   */
  readonly credentials?: SecretReference | 'none';
  /**
   * The tenant, for a Loki that has several and does not tell them by the login.
   * @default - none
   * @pattern ^[A-Za-z0-9][-A-Za-z0-9_.]{0,149}$
   */
  readonly tenant?: string;
}
