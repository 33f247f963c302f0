import { type PodIdentity, type ReleaseOverrides, stringAt } from '../../addon';

export const QUERY_PORT = 9090;

/** The headless Service in which a user lists the sidecars that have no address in the props. */
export const REMOTE_SIDECARS = 'thanos-sidecar-remote';

export interface ThanosOptions {
  readonly namespace: string;
  readonly releaseName?: string;
  readonly objectStoreSecret: string;
  readonly identity?: PodIdentity;
  /** Absent for plain gRPC. */
  readonly tlsSecret?: string;
  /** The sidecars' addresses, as `host:port`. */
  readonly stores: readonly string[];
  /** Some address is not known, so a Service that the user makes by hand is looked for too. */
  readonly discovers: boolean;
  readonly overrides?: ReleaseOverrides;
}

/** Where Thanos answers queries. Either chart names its Service after the release. */
export function thanosQueryUrl({
  namespace,
  releaseName = 'thanos',
  overrides,
}: Pick<ThanosOptions, 'namespace' | 'releaseName' | 'overrides'>): string {
  const name = stringAt(overrides?.values, 'fullnameOverride') || releaseName;
  return `http://${name}-query.${namespace}.svc:${QUERY_PORT}`;
}
