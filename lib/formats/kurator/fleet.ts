import { type Locator, passes, type Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, stringAt } from '../../base/json';
import type { YamlDocument } from '../../base/yaml/reader';
import { checkPlugins, type FleetPlugins, type Membership, sharesOf } from '../../fleet/plugins';
import type { KubeconfigRef } from '../../kernel/driven';
import { nameConfig } from '../../kernel/environment';
import { validateProps } from '../../kernel/validation';
import { type ClusterInput, type InputOptions, toClusterName } from '../input-format';
import type { KuratorFleet } from './documents';

const CONTROL_PLANE = 'fleet.kurator.dev/controlplane';

/** Kubeconfigs by `namespace/name` of their AttachedCluster. */
export type Kubeconfigs = ReadonlyMap<string, KubeconfigRef>;

export function reporterOf(document: YamlDocument, parent: Reporter): Reporter {
  return parent.locatedBy(document.locator());
}

/** Each cluster's share of one Fleet; none if it has an error. */
export function readFleet(
  document: YamlDocument,
  kubeconfigs: Kubeconfigs,
  options: InputOptions,
  parent: Reporter,
): ClusterInput[] {
  const report = reporterOf(document, parent);
  const value = withReferenceSpellings(document.value as JsonObject, report);
  if (!validateProps('KuratorFleet', value, report)) return [];
  const { metadata, spec } = value as unknown as KuratorFleet;
  const { namespace = 'default' } = metadata;
  if (stringAt(metadata, 'annotations', CONTROL_PLANE)) {
    report
      .at('metadata', 'annotations', CONTROL_PLANE)
      .warn('has no effect: Karmada is not installed, and no plugin needs it');
  }
  const places = new Map<string, Reporter>();
  const renamed = new Map<string, string>();
  const members: Membership['members'][number][] = [];
  const hasGoodMembers = passes(report, (checks) => {
    for (const [index, { name: written }] of (spec?.clusters ?? []).entries()) {
      const atName = checks.at('spec', 'clusters', index, 'name');
      const name = toClusterName(written, atName);
      if (name === undefined) continue;
      const earlier = places.get(name);
      if (earlier) {
        atName.error(`names the member ${name}, and so does ${nameConfig(earlier)}`, 'remove one');
        continue;
      }
      places.set(name, atName);
      const kubeconfig = kubeconfigs.get(`${namespace}/${written}`);
      if (options.driveFromHub && !kubeconfig && name !== options.hub) {
        atName.warn(
          `has no AttachedCluster in the input, so its kubeconfig is looked for in Secret ${name}-kubeconfig, under the key value`,
          'add its AttachedCluster to name another',
        );
      }
      renamed.set(written, name);
      members.push({ name, kubeconfig });
    }
  });
  if (!hasGoodMembers) return [];
  const { hub, driveFromHub, kuratorReleaseNames } = options;
  const plugins = withKuratorVersions(withClusterNames(spec?.plugin ?? {}, renamed));
  const fleet: Membership = { members, plugins, hub, hubNamespace: namespace, driveFromHub, kuratorReleaseNames };
  if (!passes(report.at('spec', 'plugin'), (checks) => checkPlugins(fleet, checks))) return [];
  const inFile = document.locator();
  const locate: Locator = ([first, ...rest]) =>
    inFile(first === 'plugins' ? ['spec', 'plugin', ...rest] : ['spec', 'clusters']);
  return [...sharesOf(fleet)].map(([name, props]) => ({ name, props, locate }));
}

/** Kurator's reference shows two keys that its CRD does not have. */
function withReferenceSpellings(fleet: JsonObject, report: Reporter): JsonObject {
  const copy = structuredClone(fleet);
  const chartOf = (...path: string[]): Record<string, unknown> | undefined => {
    const chart = ['spec', 'plugin', ...path].reduce<unknown>(
      (value, key) => (isJsonObject(value) ? value[key] : undefined),
      copy,
    );
    return isJsonObject(chart) ? chart : undefined;
  };
  const provider = chartOf('flagger', 'config', 'chart');
  if (provider?.repo !== undefined && provider.repository === undefined) {
    report.at('spec', 'plugin', 'flagger', 'config', 'chart', 'repo').warn('is read as repository', 'rename it');
    Object.assign(provider, { repository: provider.repo, repo: undefined });
  }
  const submariner = chartOf('submariner', 'chart');
  if (submariner?.targetNamespace === 'submariner-operator') submariner.targetNamespace = undefined;
  return copy;
}

/** A file means the charts that Kurator documents, unless it says otherwise. */
function withKuratorVersions(plugins: FleetPlugins): FleetPlugins {
  const pinned = (['metric', 'grafana', 'policy', 'backup', 'distributedStorage'] as const).map((key) => [
    key,
    plugins[key] && { kuratorVersions: true, ...plugins[key] },
  ]);
  return { ...plugins, ...Object.fromEntries(pinned) };
}

/** A member whose name had to change is known by the new one in the plugins too. */
function withClusterNames(plugins: FleetPlugins, renamed: ReadonlyMap<string, string>): FleetPlugins {
  const { metric, submariner } = plugins;
  const rekey = (map: Readonly<Record<string, string>> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(map).map(([name, value]) => [renamed.get(name) ?? name, value]));
  return {
    ...plugins,
    metric: metric && { ...metric, sidecarAddresses: rekey(metric.sidecarAddresses) },
    submariner: submariner && {
      ...submariner,
      brokerCluster: renamed.get(submariner.brokerCluster ?? '') ?? submariner.brokerCluster,
      clusterCidrs: rekey(submariner.clusterCidrs),
      serviceCidrs: rekey(submariner.serviceCidrs),
      globalcidrs: rekey(submariner.globalcidrs),
    },
  };
}
