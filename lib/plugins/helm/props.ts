import type { AddonProps, JsonObject } from '../../addon';
import type { HelmSetValue } from './set-values';

export interface HelmRepositoryConfig {
  /** What releases put before the slash in `chart`. */
  readonly name: string;
  /**
   * An `https://`, `http://` or `oci://` address.
   * @format url
   */
  readonly url: string;
  /**
   * A Secret with `username` and `password`, in the namespace of each release that uses the repository.
   * @default - the repository is public
   */
  readonly credentials?: {
    /** @format dns-subdomain */
    readonly name: string;
  };
}

/** Values that Flux reads on the cluster, from the release's namespace. The other values win over them. */
export type HelmValuesReference = {
  readonly kind: 'Secret' | 'ConfigMap';
  /** @format dns-subdomain */
  readonly name: string;
  /** @default 'values.yaml' */
  readonly valuesKey?: string;
  /**
   * The one value that the key holds, as a path for `helm --set`.
   * @default - the key holds a whole values file
   */
  readonly targetPath?: string;
  /**
   * Whether to install without it when it is absent.
   * @default false
   */
  readonly optional?: boolean;
};

export interface HelmReleaseConfig {
  /**
   * Helm's name for the release.
   * @format dns-subdomain
   * @maxLength 53
   */
  readonly name: string;
  /**
   * It is made if need be.
   * @format dns-label
   */
  readonly namespace: string;
  /** `<repository>/<chart>`, an `oci://` reference, or a chart's folder or archive as a path that starts with `.` or `/`. */
  readonly chart: string;
  /**
   * `false` leaves the release out. A layer of a `Fleet` sets it to take out a release of an earlier layer.
   * @default true
   */
  readonly enabled?: boolean;
  /**
   * A version or a range.
   * @default - the newest, whenever Flux looks
   */
  readonly version?: string;
  /**
   * Paths of values files, or the values themselves. Later ones win.
   * @default - the chart's own
   */
  readonly values?: readonly (string | JsonObject)[];
  /**
   * Single values, which win over `values`.
   * @default - none
   */
  readonly set?: readonly HelmSetValue[];
  /** @default - none */
  readonly valuesFrom?: readonly HelmValuesReference[];
  /**
   * What else must be ready first: releases of this list, as `name` or `namespace/name`, or units. It wins over the
   * order of the list.
   * @default - none
   */
  readonly dependsOn?: readonly string[];
  /**
   * The APIs that its chart brings, as `group` or `group/Kind`, such as `external-secrets.io`. Every unit with an object
   * of them waits for the release.
   * @default - none
   */
  readonly provides?: readonly string[];
  /**
   * The chart's images, each with its tag, for `flotilla images` and the mirror.
   * @default - none is listed or moved
   */
  readonly images?: readonly string[];
  /**
   * Whether it provides a StorageClass, and so is installed before everything with PVCs.
   * @default - true for well-known provisioners such as longhorn
   */
  readonly providesStorage?: boolean;
  /**
   * Whether it gives addresses to Services of the type LoadBalancer, and so is installed before the ingress controllers.
   * @default - true for well-known charts such as metallb
   */
  readonly providesAddresses?: boolean;
  /**
   * Whether it may hold data. If so it stays installed when it leaves the list. If not it is uninstalled, with its
   * custom resources; its PVCs and CRDs stay all the same.
   * @default true
   */
  readonly holdsData?: boolean;
  /**
   * Has no effect: it relaxes a diff that helmfile makes before an install, and Flux makes none.
   * @default false
   */
  readonly disableValidationOnInstall?: boolean;
}

export interface HelmPluginConfig {
  /** @default - none */
  readonly repositories?: readonly HelmRepositoryConfig[];
  /** @default - none */
  readonly releases?: readonly HelmReleaseConfig[];
  /**
   * Whether each release waits for those before it in the list, so that one that fails holds up the rest.
   * @default true
   */
  readonly inOrder?: boolean;
}

/** @validated */
export interface HelmPluginProps extends HelmPluginConfig, AddonProps {}
