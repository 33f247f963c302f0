import type { Construct } from 'constructs';
import type { FieldPath, Reporter } from '../base/diagnostics';
import { isJsonObject, valueAt } from '../base/json';
import { didYouMean } from '../base/suggest';
import { Bundle } from '../bundles/bundle';
import type { AddonClass, AddonRules } from '../kit/addon-rules';
import { AuthModule } from '../modules/auth/auth-module';
import { AwsModule } from '../modules/aws/aws-module';
import { DisasterRecoveryModule } from '../modules/disaster-recovery/disaster-recovery-module';
import { DnsModule } from '../modules/dns/dns-module';
import { ExternalSecretsModule } from '../modules/external-secrets/external-secrets-module';
import { IngressModule } from '../modules/ingress/ingress-module';
import { LoadBalancerModule } from '../modules/load-balancer/load-balancer-module';
import { LoggingModule } from '../modules/logging/logging-module';
import { MonitoringModule } from '../modules/monitoring/monitoring-module';
import { NetworkingModule } from '../modules/networking/networking-module';
import { PolicyModule } from '../modules/policy/policy-module';
import { TracingModule } from '../modules/tracing/tracing-module';
import { UtilitiesModule } from '../modules/utilities/utilities-module';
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

/** The add-ons whose config is one field of `modules` or `plugins`, which their rules name. */
const MODULES_AND_PLUGINS: readonly AddonClass[] = [
  NetworkingModule,
  ExternalSecretsModule,
  LoadBalancerModule,
  DnsModule,
  IngressModule,
  AuthModule,
  MonitoringModule,
  LoggingModule,
  TracingModule,
  PolicyModule,
  DisasterRecoveryModule,
  AwsModule,
  UtilitiesModule,
  MetricPlugin,
  GrafanaPlugin,
  PolicyPlugin,
  BackupPlugin,
  DistributedStoragePlugin,
  FlaggerPlugin,
  SubmarinerPlugin,
  RancherFleetPlugin,
  HelmPlugin,
];

/** A field of a cluster's props that is set, and the add-on that it configures. */
export interface Part {
  readonly id: string;
  readonly path: FieldPath;
  readonly rules: AddonRules<unknown>;
  readonly config: unknown;
  build(scope: Construct): void;
}

export function rulesOf(addon: AddonClass): AddonRules<unknown> {
  return addon.rules as AddonRules<unknown>;
}

function part(path: FieldPath, config: unknown, addon: AddonClass, id = path.join('.')): Part[] {
  if (config === undefined) return [];
  return [{ id, path, config, rules: rulesOf(addon), build: (scope) => new addon(scope, id, config as never) }];
}

/** Those of Flotilla's own add-ons that a cluster's props ask for. The props may not have passed their schema yet. */
export function builtInParts(props: ClusterChartProps): Part[] {
  const folders = Array.isArray(props.plugins?.kustomize) ? props.plugins.kustomize : [];
  return [
    ...MODULES_AND_PLUGINS.flatMap((addon) => {
      const { builtIn, key } = rulesOf(addon);
      const path = [builtIn?.section ?? '', key];
      return part(path, valueAt(props, ...path), addon);
    }),
    ...folders.flatMap((folder, index) => part(['plugins', 'kustomize', index], folder, KustomizePlugin)),
    ...Object.entries(props.bundles ?? {}).flatMap(([name, bundle]) =>
      part(['bundles', name], bundle && { ...bundle, name: bundle.name ?? name }, Bundle),
    ),
    ...part(['customResources'], props.customResources && { paths: props.customResources }, CustomResources),
    ...part(['customPatches'], props.customPatches, CustomPatches),
  ];
}

/** The add-ons under `addons`. Each has its key as its id, so the names that cdk8s generates match those of `new X(chart, key)`. */
export function addonParts(use: readonly AddonClass[], configs: unknown, report: Reporter): Part[] {
  if (configs === undefined) return [];
  if (!isJsonObject(configs)) {
    report.at('addons').error("must be a map of each add-on's config, by its key");
    return [];
  }
  const keys = use.map(({ rules }) => rules.key);
  return Object.entries(configs).flatMap(([key, config]) => {
    const addon = use[keys.indexOf(key)];
    if (addon) return part(['addons', key], config, addon, key);
    if (config !== undefined) {
      report.at('addons', key).error('is the key of no add-on', didYouMean(key, keys) ?? 'list its class in "use"');
    }
    return [];
  });
}

/** Says whether `use` is a list of add-on classes with a key each. */
export function checkAddonClasses(use: unknown, report: Reporter): boolean {
  const keys = Array.isArray(use) ? use.map((addon) => typeof addon === 'function' && addon.rules?.key) : [false];
  if (keys.some((key) => typeof key !== 'string')) {
    report.error('must be a list of add-on classes', 'give each class a static "rules" with a key');
    return false;
  }
  const twice = keys.find((key, index) => keys.indexOf(key) < index);
  if (twice !== undefined) report.error(`has two add-ons with the key "${twice}"`, 'remove one of them');
  return twice === undefined;
}
