import type { Construct } from 'constructs';
import type { FieldPath, Reporter } from '../base/diagnostics';
import { Bundle } from '../bundles/bundle';
import type { AddonRules } from '../kernel/addon';
import type { Services } from '../kernel/services';
import { AuthModule } from '../modules/auth/auth-module';
import { DisasterRecoveryModule } from '../modules/disaster-recovery/disaster-recovery-module';
import { IngressModule } from '../modules/ingress/ingress-module';
import { LoggingModule } from '../modules/logging/logging-module';
import { MonitoringModule } from '../modules/monitoring/monitoring-module';
import { NetworkingModule } from '../modules/networking/networking-module';
import { PolicyModule } from '../modules/policy/policy-module';
import { TracingModule } from '../modules/tracing/tracing-module';
import { CustomPatches } from '../patches/custom-patches';
import { BackupPlugin } from '../plugins/backup/backup-plugin';
import { DistributedStoragePlugin } from '../plugins/distributed-storage/distributed-storage-plugin';
import { FlaggerPlugin } from '../plugins/flagger/flagger-plugin';
import { GrafanaPlugin } from '../plugins/grafana/grafana-plugin';
import { HelmPlugin } from '../plugins/helm/helm-plugin';
import { CustomResources } from '../plugins/kustomize/custom-resources';
import { KustomizePlugin } from '../plugins/kustomize/kustomize-plugin';
import { MetricPlugin } from '../plugins/metric/metric-plugin';
import { PolicyPlugin } from '../plugins/policy/policy-plugin';
import { RancherFleetPlugin } from '../plugins/rancher-fleet/rancher-fleet-plugin';
import { SubmarinerPlugin } from '../plugins/submariner/submariner-plugin';
import type { ClusterChartProps } from './props';

/** A field of a cluster's props that is set, and the addon that it stands for. */
export interface Part {
  readonly path: FieldPath;
  check(report: Reporter): void;
  describe(): Services | undefined;
  build(scope: Construct): Construct;
}

interface AddonClass<Config> {
  readonly rules: AddonRules<Config>;
  new (scope: Construct, id: string, props: Config): Construct;
}

function part<Config>(path: FieldPath, config: Config | undefined, addon: AddonClass<Config>): Part[] {
  if (config === undefined) return [];
  return [
    {
      path,
      check: (report) => addon.rules.check?.(config, report),
      describe: () => addon.rules.describe?.(config),
      build: (scope) => new addon(scope, 'Default', config),
    },
  ];
}

/** The addons that a cluster's props ask for. The props may not have passed their schema yet. */
export function partsOf(props: ClusterChartProps): Part[] {
  const folders = Array.isArray(props.plugins?.kustomize) ? props.plugins.kustomize : [];
  return [
    ...part(['modules', 'networking'], props.modules?.networking, NetworkingModule),
    ...part(['modules', 'ingress'], props.modules?.ingress, IngressModule),
    ...part(['modules', 'auth'], props.modules?.auth, AuthModule),
    ...part(['modules', 'monitoring'], props.modules?.monitoring, MonitoringModule),
    ...part(['modules', 'logging'], props.modules?.logging, LoggingModule),
    ...part(['modules', 'tracing'], props.modules?.tracing, TracingModule),
    ...part(['modules', 'policy'], props.modules?.policy, PolicyModule),
    ...part(['modules', 'dr'], props.modules?.dr, DisasterRecoveryModule),
    ...part(['plugins', 'metric'], props.plugins?.metric, MetricPlugin),
    ...part(['plugins', 'grafana'], props.plugins?.grafana, GrafanaPlugin),
    ...part(['plugins', 'policy'], props.plugins?.policy, PolicyPlugin),
    ...part(['plugins', 'backup'], props.plugins?.backup, BackupPlugin),
    ...part(['plugins', 'distributedStorage'], props.plugins?.distributedStorage, DistributedStoragePlugin),
    ...part(['plugins', 'flagger'], props.plugins?.flagger, FlaggerPlugin),
    ...part(['plugins', 'submariner'], props.plugins?.submariner, SubmarinerPlugin),
    ...part(['plugins', 'rancherFleet'], props.plugins?.rancherFleet, RancherFleetPlugin),
    ...part(['plugins', 'helm'], props.plugins?.helm, HelmPlugin),
    ...folders.flatMap((folder, index) => part(['plugins', 'kustomize', index], folder, KustomizePlugin)),
    ...Object.entries(props.bundles ?? {}).flatMap(([name, bundle]) =>
      part(['bundles', name], bundle && { ...bundle, name: bundle.name ?? name }, Bundle),
    ),
    ...part(['customResources'], props.customResources && { paths: props.customResources }, CustomResources),
    ...part(['customPatches'], props.customPatches, CustomPatches),
  ];
}
