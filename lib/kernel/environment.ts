import type { Construct } from 'constructs';
import { type FieldPath, formatPath, type Reporter, SILENT } from '../base/diagnostics';
import { defineAttachment } from './attachment';
import { ChartState } from './chart-state';
import type { CommonProps } from './common-props';
import type { DrivenMembers } from './driven';
import type { StringMap } from './kubernetes';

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
  /** Versions by chart name. */
  readonly charts?: StringMap;
  /** The hub whose Flux installs this cluster. */
  readonly drivenBy?: string;
  readonly drives?: DrivenMembers;
  readonly common: CommonProps;
  /** The services that the user gave in props, by name. */
  readonly givenServices?: { readonly [name: string]: unknown };
  /** Reports at the nearest module's or plugin's props. */
  readonly report: Reporter;
  /** Whether this is inside an add-on that installs the platform's own software, which policies exempt. */
  readonly system?: boolean;
  readonly allowLiteralSecrets?: boolean;
  /** The units to emit; absent for all. */
  readonly units?: readonly string[];
}

const ENVIRONMENT = defineAttachment<Environment>('environment');

export function setEnvironment(scope: Construct, environment: Environment): void {
  ENVIRONMENT.set(scope, environment);
}

export function environmentOf(scope: Construct): Environment {
  for (let step: Construct | undefined = scope; step; step = step.node.scope) {
    const environment = ENVIRONMENT.get(step);
    if (environment) return environment;
  }
  const { chart, treeApp } = ChartState.of(scope);
  return { cluster: treeApp && chart.node.id, common: treeApp?.common ?? {}, report: reporterFor(chart) };
}

/** Where the props of a construct came from: a file, a layer, or a field of the cluster's props. */
export interface PropsSource {
  readonly report: Reporter;
  /** The props have been validated, and the add-on's services offered. */
  readonly prepared?: boolean;
}

const PROPS_SOURCES = defineAttachment<Map<string, PropsSource>>('props-sources');

/** Says where the props of a child came from. Call it before the child is constructed. */
export function setPropsSource(scope: Construct, id: string, source: PropsSource): void {
  PROPS_SOURCES.set(scope, (PROPS_SOURCES.get(scope) ?? new Map<string, PropsSource>()).set(id, source));
}

export function propsSourceOf({ node: { scope, id } }: Construct): PropsSource | undefined {
  return scope && PROPS_SOURCES.get(scope)?.get(id);
}

/** The reporter for a construct's own props. `field` is where the same props would be in a cluster's props. */
export function reporterFor(construct: Construct, field: FieldPath = []): Reporter {
  const state = ChartState.of(construct);
  const cluster = state.treeApp && state.chart.node.id;
  const locate = (at: FieldPath) => {
    const path = pathOf(construct);
    return { source: path === cluster ? undefined : path, field: formatPath(at) };
  };
  const origin = propsSourceOf(construct)?.report ?? SILENT.locatedBy(locate, field);
  return origin.into((diagnostic) =>
    state.report(diagnostic.severity === 'advisory' ? { ...diagnostic } : { ...diagnostic, cluster }),
  );
}

/** A construct's path for a message, without the scopes that cdk8s leaves out of names. */
export function pathOf({ node }: Construct): string {
  return node.path.replace(/^(Default\/)+/, '');
}

/** Describes where some config is, for a message about a conflict with it. */
export function nameConfig(report: Reporter): string {
  const { source, field } = report.locate();
  return [field, source && (field ? `(${source})` : source)].filter(Boolean).join(' ') || 'the cluster';
}
