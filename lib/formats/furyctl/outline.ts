import type { JsonObject, JsonValue } from '../../base/json';

/**
 * The frame of a furyctl.yaml. What lies inside it is checked as the props of a cluster.
 * @validated
 */
export interface FuryctlOutline {
  /** @pattern ^kfd\.sighup\.io/v\d+((alpha|beta)\d+)?$ */
  readonly apiVersion: string;
  readonly kind: 'KFDDistribution' | 'OnPremises' | 'Immutable' | 'EKSCluster';
  readonly metadata: {
    /**
     * @minLength 1
     * @maxLength 56
     */
    readonly name: string;
  };
  readonly spec: {
    /** @minLength 1 */
    readonly distributionVersion: string;
    readonly distribution: {
      readonly kubeconfig?: JsonValue;
      readonly common?: {
        readonly provider?: { readonly type: string };
        readonly relativeVendorPath?: string;
        readonly [field: string]: JsonValue | undefined;
      };
      readonly modules: {
        readonly ingress: JsonObject;
        readonly logging: JsonObject;
        readonly policy: JsonObject;
        readonly dr: JsonObject;
        readonly [module: string]: JsonValue | undefined;
      };
      readonly customPatches?: JsonValue;
      readonly customResources?: JsonValue;
    };
    /** The machines, in every kind but KFDDistribution. Only what the modules need is read. */
    readonly kubernetes?: JsonObject;
    readonly infrastructure?: JsonObject;
    readonly toolsConfiguration?: JsonValue;
    /** For an EKSCluster. */
    readonly region?: string;
    readonly tags?: JsonValue;
    readonly plugins?: { readonly helm?: JsonValue; readonly kustomize?: JsonValue };
  };
  readonly flags?: JsonValue;
}

/**
 * The one block of the machines that is checked whole: a slip in it would give a cluster whose Services do not work.
 * @validated
 */
export interface FuryctlKubeProxy {
  readonly type?: string;
  /** Older files have only this switch. */
  readonly enabled?: boolean;
}
