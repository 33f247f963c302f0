import type { JsonObject } from '../../base/json';
import type { BundleOptions } from '../../bundles/option-props';
import type { BundleSpec, BundleTarget } from '../../bundles/props';
import type { StringMap } from '../../kernel/kubernetes';
import type { LabelSelector } from '../../kernel/selectors';

/** What a server adds to an object is allowed, so that `kubectl get -o yaml` output loads. */
export interface RancherMetadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
  readonly [key: string]: unknown;
}

export interface RancherObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: RancherMetadata;
  readonly status?: JsonObject;
}

/** @validated */
export interface RancherCluster extends RancherObject {
  /** The other fields are about Fleet's agent. */
  readonly spec?: { readonly paused?: boolean; readonly templateValues?: JsonObject; readonly [key: string]: unknown };
}

/** @validated */
export interface RancherClusterGroup extends RancherObject {
  readonly spec?: { readonly selector?: LabelSelector };
}

export interface RancherGitRepoSpec
  extends Pick<
      BundleOptions,
      'serviceAccount' | 'keepResources' | 'deleteNamespace' | 'correctDrift' | 'forceSyncGeneration'
    >,
    Pick<BundleSpec, 'paused' | 'helmSecretName' | 'helmRepoURLRegex'> {
  readonly repo?: string;
  readonly paths?: readonly string[];
  readonly bundles?: readonly { readonly base: string; readonly options?: string }[];
  readonly targets?: readonly BundleTarget[];
  /** @format dns-label */
  readonly targetNamespace?: string;
  readonly helmSecretNameForPaths?: string;
  readonly branch?: string;
  readonly revision?: string;
  // How Fleet fetches the repository and writes to it. The folder that the user names stands in for all of that.
  readonly pollingInterval?: unknown;
  readonly disablePolling?: unknown;
  readonly clientSecretName?: unknown;
  readonly caBundle?: unknown;
  readonly insecureSkipTLSVerify?: unknown;
  readonly ociRegistrySecret?: unknown;
  readonly webhookSecret?: unknown;
  readonly imageScanInterval?: unknown;
  readonly imageScanCommit?: unknown;
}

/** @validated */
export interface RancherGitRepo extends RancherObject {
  readonly spec?: RancherGitRepoSpec;
}

/** @validated */
export interface RancherFleetYaml extends BundleSpec {}
