import type { JsonObject } from '../../base/json';
import type { UnitRecord } from '../../kernel/inventory';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { FileSet } from '../../kernel/model';
import type { OwnKustomization } from '../../rancher/own-kustomization';

/** What one cluster gets of one bundle: a chart or plain objects, since Fleet drops the objects beside a chart. */
export interface Deployment {
  /** The folder under `bundles/`. */
  readonly bundle: string;
  /** The fields of fleet.yaml, as they are for this cluster. */
  readonly options: JsonObject;
  readonly objects: readonly KubernetesObject[];
  /** What is done to the chart's output. */
  readonly kustomization?: JsonObject;
  /** The bundle's own kustomization, which that is merged into. */
  readonly ownKustomization?: OwnKustomization;
  /** The files of a chart that lies in the bundle, at `options.helm.chart`. */
  readonly chartFiles?: FileSet;
  /** What a chart that Fleet fetches adds to the Bundle, if that is known. */
  readonly fetchedSize?: number;
  /** The bundles that must be ready first. */
  readonly after: readonly string[];
  /** Entries of `dependsOn` for bundles that are not ours. */
  readonly afterOthers?: readonly JsonObject[];
}

/** A unit as this engine's inventory lists it: with its folders under `bundles/`. */
export type BundledUnit = UnitRecord & { readonly bundles?: readonly string[] };

/** The clusters that get identical content for a bundle. */
export interface Variant {
  readonly deployment: Deployment;
  readonly clusters: string[];
}

/** Reports, by name, something that Fleet has no way to do. */
export type Refuse = (what: string, fix?: string) => void;
