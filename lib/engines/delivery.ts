import type { Reporter } from '../base/diagnostics';
import type { Inventory } from '../kernel/inventory';
import type { ClusterModel, FileSet } from '../kernel/model';
import type { TreeSource } from '../kernel/tree-app';
import type { MemberGroup } from '../rancher/records';
import type { RolloutPlan } from '../rancher/rollout-plan';
import type { RancherDeliveryProps } from './rancher-fleet/props';

export type { RancherDeliveryProps };

/** Takes a whole top-level folder of the output at a time. */
export interface FolderSink {
  write(folder: string, files: FileSet): void;
}

/** Where a run's files go. */
export interface Sinks {
  readonly tree: FolderSink;
  readonly secrets: FolderSink;
  /** Called for each cluster that is good. */
  readonly onCluster?: (cluster: ClusterModel, done: number, total: number) => void;
}

export interface DeliverySettings {
  readonly source: TreeSource;
  /** Where the source is, when the engine does not have it already. */
  readonly remote?: RemoteSource;
}

export interface RemoteSource {
  readonly url: string;
  readonly ref: { readonly branch?: string; readonly tag?: string };
  /** The Secret with the credentials. */
  readonly secretName?: string;
}

/** The app's props that are each for one engine. */
export interface EngineProps {
  readonly rancherFleet?: RancherDeliveryProps;
  readonly argoCdNamespace?: string;
  readonly argoCdCentral?: boolean;
}

/** What an engine's writer gets of the app. The lists fill up while clusters are built. */
export interface DeliveryContext {
  readonly settings: DeliverySettings;
  readonly props: EngineProps;
  readonly groups: readonly MemberGroup[];
  readonly rollouts: readonly RolloutPlan[];
  readonly report: Reporter;
}

/** Turns clusters' final objects into the files that one GitOps engine reads. */
export interface Delivery {
  add(cluster: ClusterModel, sink: FolderSink): void;
  /** Writes what several clusters share. */
  finish(sink: FolderSink): void;
}

/** One record a line, so that a change to the inventory is a short diff. */
export function inventoryText(inventory: Inventory): string {
  const fields = Object.entries(inventory)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const text =
        Array.isArray(value) && value.length > 0
          ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`
          : JSON.stringify(value);
      return `  "${key}": ${text}`;
    });
  return `{\n${fields.join(',\n')}\n}\n`;
}
