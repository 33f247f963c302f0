import { Construct } from 'constructs';
import { formatPath, type Reporter, UNHEARD } from '../base/diagnostics';
import type { RancherClusterConfig } from '../rancher/props';
import { ChartState } from './chart-state';
import type { CommonProps } from './common-props';
import type { DrivenMembers } from './driven';
import type { StringMap } from './kubernetes';
import type { Services } from './services';

/** What a construct knows of the cluster and of the config that it is made from. */
export interface Environment {
  /** Absent in a stock chart. */
  readonly cluster?: string;
  readonly labels?: StringMap;
  /** The version that the user declared; a chart that needs a newer one is an error. */
  readonly kubernetesVersion?: string;
  /** The KFD version, which only suggests the Kubernetes version; a chart that needs a newer one warns. */
  readonly distributionVersion?: string;
  /** The APIs that the cluster has without us. */
  readonly apis?: readonly string[];
  /** The hub whose Flux installs this cluster. */
  readonly drivenBy?: string;
  readonly drives?: DrivenMembers;
  readonly rancher?: RancherClusterConfig;
  readonly common: CommonProps;
  readonly services: Services;
  /** Reports at the nearest module's or plugin's props. */
  readonly report: Reporter;
  /** Whether this is inside a module or plugin that installs our components. */
  readonly system?: boolean;
  readonly allowLiteralSecrets?: boolean;
  /** The units to emit; absent for all. */
  readonly units?: readonly string[];
}

const environments = new WeakMap<Construct, Environment>();

export function setEnvironment(scope: Construct, environment: Environment): void {
  environments.set(scope, environment);
}

export function environmentOf(scope: Construct): Environment {
  for (let step: Construct | undefined = scope; step; step = step.node.scope) {
    const environment = environments.get(step);
    if (environment) return environment;
  }
  const { chart, host } = ChartState.of(scope);
  return { cluster: host && chart.node.id, common: host?.common ?? {}, services: {}, report: reporterFor(chart) };
}

/** Says where the props of the one construct made in it came from: a file, a layer, a field of the cluster's props. */
export class ConfigScope extends Construct {
  constructor(
    scope: Construct,
    id: string,
    readonly report: Reporter,
    /** The props have passed their schema and rules already. */
    readonly checked = false,
  ) {
    super(scope, id);
  }
}

/** The reporter for a construct's own props, which adds to its chart's diagnostics. */
export function reporterFor(construct: Construct): Reporter {
  const { diagnostics, chart, host } = ChartState.of(construct);
  const { scope, path } = construct.node;
  const cluster = host && chart.node.id;
  const origin =
    scope instanceof ConfigScope
      ? scope.report
      : UNHEARD.locatedBy((field) => ({ source: path === cluster ? undefined : path, field: formatPath(field) }));
  return origin.into((diagnostic) =>
    diagnostics.push(diagnostic.severity === 'advisory' ? diagnostic : { ...diagnostic, cluster }),
  );
}

/** Names a piece of config in a message about another. */
export function nameConfig(report: Reporter): string {
  const { source, field } = report.locate();
  return [field, source && (field ? `(${source})` : source)].filter(Boolean).join(' ') || 'the cluster';
}
