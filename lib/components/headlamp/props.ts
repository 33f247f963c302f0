import type { PackageProps } from '../../addon';

/** A web UI for Kubernetes, at `dashboard.<baseDomain>`. Each user has the rights of their own token, and no more. */
export interface HeadlampConfig extends PackageProps {
  /** With `token-auth` users paste a Kubernetes token. With `sso` the API server gets their token from single sign-on. */
  readonly type: 'none' | 'token-auth' | 'sso';
  /**
   * For `token-auth`: a ClusterRole for the service account `headlamp`, whose tokens users can then be given.
   * @default - the account has no role
   * @minLength 1
   */
  readonly clusterRole?: string;
  /**
   * Required for `sso`: the group that gets the role `view` in every namespace, and may list the nodes.
   * @minLength 1
   */
  readonly oidcGroup?: string;
  /**
   * What the API server puts in front of the groups in a token.
   * @default 'oidc:'
   */
  readonly oidcGroupPrefix?: string;
}
