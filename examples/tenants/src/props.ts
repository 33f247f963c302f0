import type { AddonProps, JsonObject, StringMap } from 'cdk8s-flotilla/addon';

export interface Tenant {
  /** The groups that get the ClusterRole `admin` in the tenant's namespace. */
  readonly admins: readonly string[];
  /**
   * The groups that get the ClusterRole `view`.
   * @default - none
   */
  readonly viewers?: readonly string[];
  /**
   * Limits of its ResourceQuota, each of which wins over the one in `defaultQuota`.
   * @default - `defaultQuota`
   */
  readonly quota?: StringMap;
  /**
   * Other namespaces whose pods may connect to the tenant's.
   * @default - only those of the ingress controllers
   */
  readonly allowFrom?: readonly string[];
}

export interface TenantsConfig {
  /** The tenants, by the name of their namespace. It is a map so that the layers of a Fleet merge it. */
  readonly namespaces: { readonly [name: string]: Tenant };
  /**
   * The limits of every tenant's ResourceQuota, such as `{ 'requests.cpu': '4' }`.
   * @default - none
   */
  readonly defaultQuota?: StringMap;
}

export interface TenantsProps extends TenantsConfig, AddonProps {}

const GROUPS = { type: 'array', items: { type: 'string', minLength: 1 } };
const QUOTA = { type: 'object', additionalProperties: { type: 'string', format: 'quantity' } };

/** `TenantsConfig` as a JSON Schema. */
export const SCHEMA: JsonObject = {
  type: 'object',
  required: ['namespaces'],
  additionalProperties: false,
  properties: {
    defaultQuota: QUOTA,
    namespaces: {
      type: 'object',
      additionalProperties: {
        type: 'object',
        required: ['admins'],
        additionalProperties: false,
        properties: {
          admins: GROUPS,
          viewers: GROUPS,
          quota: QUOTA,
          allowFrom: { type: 'array', items: { type: 'string', format: 'dns-label' } },
        },
      },
    },
  },
};
