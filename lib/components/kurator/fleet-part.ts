import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import {
  type ChartOverride,
  chartVersionOf,
  environmentOf,
  type JsonObject,
  type JsonValue,
  LONGEST_RELEASE_NAME,
  type ReleaseOverrides,
  type Reporter,
  type RepositoryChart,
  shorten,
  valueAt,
} from '../../addon';

/** A chart of a fleet plugin, and values that win over everything that the plugin sets. */
export interface PluginChart {
  /**
   * Each part that is left out keeps its default.
   * @default - the chart that the plugin was tested with
   */
  readonly chart?: ChartOverride;
  /** @default - none */
  readonly extraArgs?: JsonObject;
}

/** For a plugin whose charts in Kurator get no more fixes. */
export interface KuratorVersions {
  /**
   * Installs the old charts that Kurator does, in place of maintained ones. `extraArgs` are then values of those.
   * @default - true in a Kurator file and with `kuratorReleaseNames`, and otherwise false
   */
  readonly kuratorVersions?: boolean;
}

/** What a `Fleet` tells a plugin about the one cluster that it is on. */
export interface FleetPart {
  /**
   * The cluster's name in the fleet.
   * @default - the chart's id
   */
  readonly clusterName?: string;
  /**
   * Names Helm releases as Kurator does, so that Flux takes a running install over and does not uninstall it.
   * @default false
   */
  readonly kuratorReleaseNames?: boolean;
}

/** Where the hub's parts go unless a fleet says otherwise. */
export const HUB_NAMESPACE = 'fleet-hub';

export function clusterNameOf(scope: Construct, { clusterName }: FleetPart): string {
  return clusterName ?? environmentOf(scope).cluster ?? Chart.of(scope).node.id;
}

export function overridesOf({ chart, extraArgs }: PluginChart = {}): ReleaseOverrides {
  return { chart, values: extraArgs };
}

/** Adds our items to a list in the user's values, which would otherwise replace them. */
export function keepingItems(
  overrides: ReleaseOverrides = {},
  key: string,
  ours: readonly JsonValue[] = [],
): ReleaseOverrides {
  const theirs = overrides.values?.[key];
  if (!Array.isArray(theirs)) return overrides;
  return { ...overrides, values: { ...overrides.values, [key]: [...ours, ...theirs] } };
}

/** Kurator's names are for taking over its releases, which no earlier tree shows to the gate. */
export function wantsKuratorVersions(part: FleetPart & KuratorVersions): boolean {
  return part.kuratorVersions ?? part.kuratorReleaseNames ?? false;
}

/** Whether the version is the one that our choice of images was made for. */
export function isPinned(
  scope: Construct,
  chart: RepositoryChart,
  { chart: override }: ReleaseOverrides = {},
): boolean {
  return (chartVersionOf(scope, chart.name) ?? override?.version ?? chart.version) === chart.version;
}

/** The name that Flux derives for one of Kurator's HelmReleases, if it is asked for. */
export function kuratorReleaseName(part: FleetPart, namespace: string, name: string): string | undefined {
  return part.kuratorReleaseNames ? shorten(`${namespace}-${name}`, LONGEST_RELEASE_NAME) : undefined;
}

/** Kurator's name for a release on a member. The chart's object names depend on it, so `renders` no longer applies. */
export function kuratorNaming(
  scope: Construct,
  part: FleetPart,
  namespace: string,
  component: string,
): { releaseName?: string; renders?: undefined } {
  if (!part.kuratorReleaseNames) return {};
  const name = `${component}-${clusterNameOf(scope, part)}`;
  return { releaseName: kuratorReleaseName(part, namespace, name), renders: undefined };
}

/** Refuses chart values that are known to hold a secret. `instead` has the prop that takes each, by dotted path. */
export function refuseSecretValues(
  values: JsonObject | undefined,
  instead: Readonly<Record<string, string>>,
  report: Reporter,
): void {
  for (const [key, fix] of Object.entries(instead)) {
    const path = key.split('.');
    const value = valueAt(values, ...path);
    if (!value || (typeof value === 'object' && Object.keys(value).length === 0)) continue;
    report.at(...path).error('is a secret, and chart values are written into the tree', fix);
  }
}
