import type { JsonObject, JsonValue } from '../base/json';
import type { StringMap } from './kubernetes';

/** Raised only with a migration: users keep inventories in git, and `diff` reads the old ones. */
export const INVENTORY_FORMAT = 1;

/** As `--delivery` and the inventory spell them. */
export const ENGINE_NAMES: readonly Inventory['delivery'][] = ['flux', 'rancher-fleet', 'argo-cd'];

/** What `inventory.json` says about one cluster. It never depends on a secret's value. */
export type Inventory = {
  readonly formatVersion: number;
  readonly cluster: string;
  readonly delivery: 'flux' | 'rancher-fleet' | 'argo-cd';
  readonly labels?: StringMap;
  /** The clusters that this one drives. What they install is listed here too. */
  readonly members?: readonly string[];
  readonly memberLabels?: Readonly<Record<string, StringMap | undefined>>;
  /** Declared, or taken from the KFD version. */
  readonly kubernetesVersion?: string;
  /** APIs that the cluster has without us, as `group` or `group/Kind`. */
  readonly apis?: readonly string[];
  /** The prefixes that images are moved to; absent without a mirror. */
  readonly imageMirrors?: readonly string[];
  /** In an order in which they install. */
  readonly units: readonly UnitRecord[];
  readonly releases: readonly ReleaseRecord[];
  readonly secrets: readonly SecretRecord[];
  readonly images: readonly ImageRecord[];
  readonly endpoints: readonly EndpointRecord[];
  readonly guards: readonly GuardRecord[];
  readonly runtimeObjects: readonly RuntimeObject[];
};

export type UnitRecord = {
  readonly name: string;
  /** The driven cluster that it installs on. */
  readonly member?: string;
  readonly dependsOn: readonly string[];
  /** The APIs that exist once it is ready, as `group` or `group/Kind`. */
  readonly provides?: readonly string[];
  /** What would be lost with it. */
  readonly holdsData?: string;
  /** All of it stays running when the unit leaves the tree. */
  readonly kept?: boolean;
  /** It is the pod network. */
  readonly network?: boolean;
  /** Its content is the user's own, not the platform's. */
  readonly foreign?: boolean;
};

export type ReleaseRecord = {
  readonly unit: string;
  /** The HelmRelease's name and namespace. */
  readonly name: string;
  readonly namespace: string;
  /** The driven cluster that it installs on, and its namespace there. */
  readonly member?: { readonly name: string; readonly namespace: string };
  readonly releaseName: string;
  readonly chart: string;
  readonly version?: string;
  /** What the chart's files must hash to, when `flotilla.lock` gave the version. */
  readonly digest?: string;
  /** Where the chart is published, before any mirror; absent for a local chart. */
  readonly repository?: string;
  /** It is known to hold no data, so it is uninstalled when it leaves its unit. */
  readonly stateless?: boolean;
};

/** How a random value is made, in the form that its consumer demands. */
export type SecretGenerator = 'alphanumeric' | 'base64-32-bytes' | 'ec-p256-base64' | 'tls-identity';

/** The host name in the self-signed certificate that `tls-identity` makes, which comes with its key in one PEM file. */
export const TLS_IDENTITY_NAME = 'flotilla.internal';

/** Both are set for a Secret that is read in both ways. */
export type UsersLayout = {
  /** The key that holds an htpasswd file. */
  readonly htpasswdKey?: string;
  /** Every other key is a user's name, and holds a password hash. */
  readonly hashPerUser?: boolean;
};

/** A Secret that must exist on the cluster. */
export type SecretRecord = {
  /** The driven cluster that needs it; absent for this one. */
  readonly member?: string;
  readonly namespace: string;
  readonly name: string;
  readonly type?: string;
  readonly keys: readonly string[];
  readonly description: string;
  /** The prop that takes it. */
  readonly field?: string;
  /** Who makes it: the user (by hand, from a literal or sealed) or the External Secrets operator. */
  readonly from: 'user' | 'external-secrets';
  /** The keys that may be random. */
  readonly generate?: { readonly [key: string]: SecretGenerator };
  /** For a Secret of basic auth: how it lists its users. */
  readonly users?: UsersLayout;
  /** Secrets that name the same group must hold the same values, in every namespace and on every cluster. */
  readonly shared?: string;
  /** The engine needs it to fetch or decrypt the tree, so the tree cannot deliver it. */
  readonly bootstrap?: boolean;
  /** For a Secret of chart values: those values with a placeholder for each secret, so that review can do without it. */
  readonly outline?: JsonObject;
};

/** Stands for a single value that only the cluster has. */
export const VALUE_PLACEHOLDER = 'flotilla-placeholder';

export type ImageRecord = {
  readonly source: string;
  /** The name that the cluster pulls, when a mirror is set. */
  readonly mirrored?: string;
  /** The chart whose operator starts it, with that chart's version as the tag. */
  readonly startedBy?: string;
  /** It is listed for a chart whose render need not name it. */
  readonly listed?: boolean;
};

export type EndpointRecord = {
  readonly name: string;
  /** Absent for an address that only the cluster knows, such as a load balancer's. */
  readonly url?: string;
  /** Who may reach it; `cluster` is an address with no Ingress. */
  readonly access: 'open' | 'basicAuth' | 'sso' | 'own-login' | 'cluster';
  /** The Secret without which nobody can log in, as `namespace/name`. */
  readonly secret?: string;
  /** Why it is open or not published, where no `none` or `disableAuth` says so. */
  readonly cause?: string;
};

/** A setting whose change loses data or cannot be made in place. */
export type GuardRecord = {
  readonly unit: string;
  /** Unique in a cluster, and the same from release to release. */
  readonly name: string;
  readonly value: JsonValue;
  /** The consequence of changing it, and how to do so safely. */
  readonly consequence: string;
};

/** An object that an operator or a hook makes, so that no manifest shows it. */
export type RuntimeObject = {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** For a Service. */
  readonly ports?: readonly number[];
};
