import type { JsonObject } from '../../base/json';
import type { FleetPlugins } from '../../fleet/plugins';

/** What a server adds to an object is allowed, so that `kubectl get -o yaml` output loads. */
export interface KuratorMetadata {
  readonly name: string;
  /** @format dns-label */
  readonly namespace?: string;
  readonly [key: string]: unknown;
}

/** An object reference, of which Kurator reads only the name and the kind. */
export interface KuratorClusterRef {
  readonly name: string;
  /** @default 'Cluster' */
  readonly kind?: 'AttachedCluster' | 'Cluster' | '';
  readonly apiVersion?: string;
  readonly fieldPath?: string;
  readonly namespace?: string;
  readonly resourceVersion?: string;
  readonly uid?: string;
}

/** @validated */
export interface KuratorFleet {
  readonly apiVersion: 'fleet.kurator.dev/v1alpha1';
  readonly kind: 'Fleet';
  readonly metadata: KuratorMetadata;
  readonly spec?: { readonly clusters?: readonly KuratorClusterRef[] | null; readonly plugin?: FleetPlugins | null };
  readonly status?: JsonObject | null;
}

/** @validated */
export interface KuratorAttachedCluster {
  readonly apiVersion: 'cluster.kurator.dev/v1alpha1';
  readonly kind: 'AttachedCluster';
  readonly metadata: KuratorMetadata;
  readonly spec: {
    readonly kubeconfig: {
      /** @format dns-subdomain */
      readonly name: string;
      /** @default 'value' */
      readonly key?: string;
    };
  };
  readonly status?: JsonObject | null;
}
