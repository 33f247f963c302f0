import type { IConstruct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import type { JsonObject } from '../base/json';
import type { DrivenMembers } from './driven';
import type { ChartFacts } from './helm/chart-facts';
import type { Inventory, ReleaseRecord, UnitRecord } from './inventory';
import type { KubernetesObject, StringMap } from './kubernetes';
import type { ChartPin } from './lock';
import type { DataProtection } from './protection/props';

/** Content by relative path, with forward slashes. */
export type FileSet = ReadonlyMap<string, string | Uint8Array>;

/** The consequence of changing each setting, by its dotted path. */
export type Guarded = { readonly [path: string]: string };

/**
 * APIs are written as a group (`cert-manager.io`) or a group and kind (`networking.k8s.io/Ingress`, `/Pod`).
 * @validated
 */
export interface UnitProps {
  /**
   * The unit's name on the cluster.
   * @default - the construct's id
   */
  readonly name?: string;
  /**
   * What must be ready first: units by name, or constructs such as a unit, a release or a module. Dependencies on CRDs,
   * webhooks and namespaces are added automatically.
   * @default - none
   */
  readonly dependsOn?: readonly (string | IConstruct)[];
  /**
   * Units to wait for if they exist and do not wait for this one.
   * @default - none
   */
  readonly after?: readonly string[];
  /**
   * Leaves the unit out when something depends on the module or construct around it. Monitors and Ingresses are such
   * units, so that a pending certificate delays nothing else.
   * @default false
   */
  readonly leaf?: boolean;
  /**
   * APIs that exist once the unit is ready, beyond those of its charts and plain CRDs.
   * @default - none
   */
  readonly provides?: readonly string[];
  /**
   * APIs that the unit needs, beyond those of its objects.
   * @default - none
   */
  readonly needs?: readonly string[];
  /**
   * APIs that this unit's admission webhooks check, so that their objects wait for it. `*` means all of the user's own
   * objects.
   * @default - none
   */
  readonly admits?: readonly string[];
  /**
   * What would be lost with the unit, such as "the stored logs". `false` says that its releases and custom resources
   * hold nothing, and so may be deleted; PVCs, PVs and CRDs stay protected.
   * @default - worked out from its objects; a chart of yours is taken to hold data
   */
  readonly holdsData?: string | false;
  /**
   * Whether all of the unit stays running when it leaves the tree. Its protected objects stay either way.
   * @default - true if it holds data, is the pod network, has CRDs, or is needed by a unit that stays
   */
  readonly keep?: boolean;
  /**
   * Rules for this unit's objects, beside those of the cluster's `common.dataProtection`.
   * @default - none
   */
  readonly dataProtection?: DataProtection;
  /**
   * It can never hold plain manifests beside its chart.
   * @internal
   */
  readonly chartOnly?: boolean;
  /**
   * Whether a chart or operator in it creates PVCs.
   * @default - true if a plain object does
   */
  readonly claimsStorage?: boolean;
  /**
   * Whether it provides a StorageClass, and so is installed before every unit with PVCs.
   * @default - true if it holds a StorageClass object
   */
  readonly providesStorage?: boolean;
  /**
   * Whether it has a Service of the type LoadBalancer, and so is not ready until that has an address.
   * @default - true if a plain object is one
   */
  readonly needsAddress?: boolean;
  /**
   * Whether it gives such Services their addresses, and so is installed before them.
   * @default - true if it holds an address pool of MetalLB or Cilium, and no workload or other operator's resource
   */
  readonly providesAddresses?: boolean;
  /**
   * Whether it is the CNI, which is installed before every workload.
   * @default false
   */
  readonly network?: boolean;
  /**
   * Whether the content is the user's own, not the platform's. Admission policies then apply to it.
   * @default - false in a module or fleet plugin, true elsewhere
   */
  readonly foreign?: boolean;
  /**
   * Whether plain Secrets with data are written into the tree, and so into git.
   * @default false
   */
  readonly commitSecrets?: boolean;
  /**
   * Merged over the `spec` of the unit's Flux Kustomization.
   * @default - none
   */
  readonly kustomization?: JsonObject;
  /**
   * Labels and annotations of that Kustomization.
   * @default - none
   */
  readonly metadata?: { readonly labels?: StringMap; readonly annotations?: StringMap };
  /**
   * Merged over the unit's `fleet.yaml`, when Rancher Fleet delivers it.
   * @default - none
   */
  readonly fleetYaml?: JsonObject;
  /**
   * Merged over the `spec` of the unit's Applications, when Argo CD delivers it. `ignoreDifferences` and `syncOptions`
   * add to ours.
   * @default - none
   */
  readonly application?: JsonObject;
  /**
   * A unit of another cluster to wait for, if one hub drives both.
   * @internal
   */
  readonly afterOnMember?: { readonly cluster: string; readonly unit: string };
}

export interface UnitInfo extends UnitProps {
  readonly name: string;
  /** Those of its dependencies that were given by name. */
  readonly dependsOn?: readonly string[];
  /** Reports at the config that made the unit. */
  readonly report: Reporter;
  /** The namespace of its Kustomization, where that is not Flux's own. */
  readonly fluxNamespace?: string;
  /** Encrypted files, which go into the unit's folder byte for byte. */
  readonly sopsFiles: Map<string, string | Uint8Array>;
}

export interface ReleaseInfo
  extends Pick<
    ChartFacts,
    'provides' | 'needs' | 'templatesCrds' | 'renders' | 'aliases' | 'images' | 'nodeSelectorKeys' | 'packedSize'
  > {
  readonly chart: string;
  readonly repository?: string;
}

/** One object on its way to the tree. */
export interface Entry {
  readonly object: KubernetesObject;
  readonly unit: UnitInfo;
  /** The ApiObject that it came from; absent for one that a transform made. */
  readonly construct?: IConstruct;
  /** On a HelmRelease that a `Release` made. */
  readonly release?: ReleaseInfo;
  readonly guarded?: Guarded;
  /** On a HelmRelease whose version the lock gave. */
  readonly pin?: ChartPin;
}

export interface UnitModel extends UnitRecord {
  readonly info: UnitInfo;
  readonly entries: readonly Entry[];
}

/** A cluster's final objects: all that a delivery needs. */
export interface ClusterModel {
  readonly name: string;
  readonly drivenBy?: string;
  readonly drives?: DrivenMembers;
  /** A registry's items, for what only one engine needs to know. */
  readonly all: <T>(registry: { readonly name: string; add(scope: never, item: T): void }) => T[];
  /** In an order in which they install. */
  readonly units: readonly UnitModel[];
  readonly releases: readonly ReleaseRecord[];
  readonly inventory: Omit<Inventory, 'delivery'>;
  /** Never to be written into the tree. */
  readonly literalSecrets: readonly KubernetesObject[];
  /** The keys of its `charts`. */
  readonly chartsNamed: readonly string[];
  readonly localCharts: ReadonlyMap<string, FileSet>;
  readonly report: Reporter;
}
