import type { Reporter } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import type { ClusterChartProps } from '../cluster/props';
import { HUB_NAMESPACE } from '../components/kurator/fleet-part';
import type { KubeconfigRef } from '../kernel/driven';
import type { FleetSettings } from '../kurator/settings';
import type { BackupConfig } from '../plugins/backup/props';
import type { DistributedStorageConfig } from '../plugins/distributed-storage/props';
import type { FlaggerConfig } from '../plugins/flagger/props';
import { grafanaUrlOf } from '../plugins/grafana/grafana-plugin';
import type { HubGrafanaConfig } from '../plugins/grafana/props';
import { thanosUrlOf } from '../plugins/metric/metric-plugin';
import type { MetricConfig } from '../plugins/metric/props';
import type { FleetPolicyConfig } from '../plugins/policy/props';
import type { RangeByCluster, SubmarinerConfig } from '../plugins/submariner/props';
import { checkRanges } from '../plugins/submariner/ranges';

/** The plugins of a whole fleet. One that is left out is off. */
export interface FleetPlugins {
  readonly metric?: MetricConfig;
  readonly grafana?: HubGrafanaConfig;
  readonly policy?: FleetPolicyConfig;
  readonly backup?: BackupConfig;
  readonly distributedStorage?: DistributedStorageConfig;
  readonly flagger?: FlaggerConfig;
  readonly submariner?: SubmarinerConfig;
}

/** The in-cluster URLs of the hub's plugins, by plugin. */
export type PluginEndpoints = { readonly metric?: readonly string[]; readonly grafana?: readonly string[] };

/** Who is in a fleet, and what it installs. */
export interface Membership extends FleetSettings {
  readonly members: readonly { readonly name: string; readonly kubeconfig?: KubeconfigRef }[];
  readonly plugins: FleetPlugins;
  readonly hubNamespace?: string;
}

export const DEFAULT_HUB = 'hub';

/** The checks that need every member of the fleet. `report` points at `plugins`. */
export function checkPlugins({ members, plugins: { metric, submariner } }: Membership, report: Reporter): void {
  const names = members.map(({ name }) => name);
  for (const name of Object.keys(metric?.sidecarAddresses ?? {}).filter((one) => !names.includes(one))) {
    report.at('metric', 'sidecarAddresses', name).error('is not a member of the fleet', didYouMean(name, names));
  }
  if (!submariner) return;
  const { brokerCluster } = submariner;
  checkRanges(submariner, names, report.at('submariner'));
  if (brokerCluster && !names.includes(brokerCluster)) {
    report.at('submariner', 'brokerCluster').error('is not a member of the fleet', didYouMean(brokerCluster, names));
  }
  if (names.length < 2) report.at('submariner').warn('connects nothing in a fleet of one cluster');
}

/** Each cluster's share of a fleet, by name. The hub has one only if it is a member or has something to do. */
export function sharesOf(fleet: Membership): Map<string, ClusterChartProps> {
  const { members, plugins, hub = DEFAULT_HUB, hubNamespace: namespace = HUB_NAMESPACE, kuratorReleaseNames } = fleet;
  const driven = fleet.driveFromHub ? members.filter(({ name }) => name !== hub) : [];
  const shares = new Map<string, ClusterChartProps>(
    members.map(({ name }) => [
      name,
      { plugins: memberPlugins(fleet, name), drivenBy: fleet.driveFromHub && name !== hub ? hub : undefined },
    ]),
  );
  const { metric, grafana } = plugins;
  if (!metric && !grafana && driven.length === 0) return shares;
  const asMember = shares.get(hub);
  const role = asMember ? 'both' : 'hub';
  return shares.set(hub, {
    plugins: {
      ...asMember?.plugins,
      metric: metric && { ...metric, kuratorReleaseNames, namespace, role, members: members.map(({ name }) => name) },
      grafana: grafana && { ...grafana, kuratorReleaseNames, namespace },
    },
    drives:
      driven.length > 0
        ? Object.fromEntries(
            driven.map(({ name, kubeconfig = { name: `${name}-kubeconfig` } }) => [name, { namespace, kubeconfig }]),
          )
        : undefined,
  });
}

/** What concerns only other members is left out, or a thousand clusters would each check a thousand entries. */
function memberPlugins(
  { members, plugins, kuratorReleaseNames }: Membership,
  name: string,
): ClusterChartProps['plugins'] {
  const { metric, policy, backup, distributedStorage, flagger, submariner } = plugins;
  const part = { kuratorReleaseNames };
  const own = (ranges: RangeByCluster = {}): RangeByCluster => (ranges[name] ? { [name]: ranges[name] } : {});
  return {
    metric: metric && { ...metric, ...part, role: 'member', sidecarAddresses: undefined },
    policy: policy && { ...policy, ...part },
    backup: backup && { ...backup, ...part },
    distributedStorage: distributedStorage && { ...distributedStorage, ...part },
    flagger: flagger && { ...flagger, ...part },
    submariner: submariner && {
      ...submariner,
      ...part,
      brokerCluster: submariner.brokerCluster || members[0]?.name,
      clusterCidrs: own(submariner.clusterCidrs),
      serviceCidrs: own(submariner.serviceCidrs),
      globalcidrs: own(submariner.globalcidrs),
    },
  };
}

export function endpointsOf({ plugins }: ClusterChartProps = {}): PluginEndpoints {
  return {
    ...(plugins?.metric && { metric: [thanosUrlOf(plugins.metric)] }),
    ...(plugins?.grafana && { grafana: [grafanaUrlOf(plugins.grafana)] }),
  };
}
