import type { Construct } from 'constructs';
import { type JsonObject, type JsonValue, listAt, valueAt } from '../../base/json';
import type { Profile } from '../../kernel/common-props';
import { environmentOf } from '../../kernel/environment';
import type { StringMap } from '../../kernel/kubernetes';

/** Values by their dotted path. */
export type ValuesByPath = Readonly<Record<string, JsonValue | undefined>>;

/** Lists' items, by the dotted path of each list. */
export type Appended = Readonly<Record<string, readonly JsonValue[]>>;

/** A container's requests under the profiles `standard` and `ha`. */
export type Requests = readonly [cpu: string, memory: string];

/** A workload whose replicas follow the profile. Replicas that the user sets also keep its autoscaler off. */
export interface Replicated {
  /** The name that the chart gives its disruption budget and its autoscaler. */
  readonly name?: string;
  /**
   * The path of its values, which the other paths here are under.
   * @default - the top
   */
  readonly at?: string;
  /** @default 'replicas' */
  readonly key?: string;
  readonly replicas: readonly [small: number, standard: number, ha: number];
  /**
   * Its pods' labels, by which `affinity` spreads them over nodes under `ha`.
   * @default - the chart spreads them
   */
  readonly spread?: StringMap;
  /**
   * The values that give it a disruption budget under `ha`; `automatic` if the chart adds one to a second replica.
   * @default - none
   */
  readonly budget?: ValuesByPath | 'automatic';
  /**
   * Under `ha`, the chart's `autoscaling` goes up to so many replicas.
   * @default - no autoscaler
   */
  readonly autoscaleTo?: number;
  /**
   * For replicas with volumes: why `flotilla diff` stops when their number changes.
   * @default - it does not stop
   */
  readonly guard?: string;
}

export interface SizingContext {
  readonly profile: Profile;
  readonly priorityClassName?: string;
  /** A container's `resources` under the profile. */
  resources(...requests: Requests): JsonObject;
  /** What the component or the user has set at a path. */
  given(path: string): JsonValue | undefined;
}

/**
 * The defaults that a profile gives a release or a plain object. Paths are dotted, and start at the release's values or
 * at the object's `spec`. A path that is set already is left alone.
 */
export interface Sizing {
  /** @default 'HelmRelease' */
  readonly kind?: string;
  /** @default - every object of the kind */
  readonly name?: string;
  /** By the path of each container's `resources`. A request is lowered to a limit that is below it. */
  readonly requests?: Readonly<Record<string, Requests>>;
  /** The paths that take `common.priorityClassName`. */
  readonly priority?: readonly string[];
  readonly workloads?: readonly Replicated[];
  /** Any other values. */
  readonly defaults?: (context: SizingContext) => ValuesByPath;
  /** Items for the end of lists, whether those are set or not. */
  readonly appended?: (context: SizingContext) => Appended;
  /** Post-renderer patches, for what the chart has no value for. */
  readonly patches?: (context: SizingContext) => readonly (JsonObject | undefined)[];
}

export function profileOf(scope: Construct): Profile {
  return environmentOf(scope).common.profile ?? 'standard';
}

/** Whether a list of volume mounts has one at a path. */
export function mounts(list: JsonValue | undefined, path: string): boolean {
  return listAt(list).some((mount) => valueAt(mount, 'mountPath') === path);
}
