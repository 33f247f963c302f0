import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  ensureNamespace,
  environmentOf,
  type JsonObject,
  type KubernetesObject,
  type Placement,
  type PodIdentity,
  PRIVILEGED_LABELS,
  Release,
  type ReleaseOverrides,
  systemNamespaces,
  Unit,
} from '../../addon';
import { type AgentSizes, fluentbitAgent, logging, tailers } from './agents';
import { withinVolume } from './buffers';
import { LOGGING_NAMESPACE, OPERATOR, OPERATOR_CHART, OPERATOR_FACTS } from './chart';
import { flowObject, type LogFlow, lastFilters, logFlows } from './flows';
import { addLoggingMonitors } from './monitors';
import { ERRORS_OUTPUT, outputObject } from './outputs';
import { FLUENT_BIT_SIZING, FLUENTD_SIZING, OPERATOR_SIZING, TAILER_SIZING } from './sizing';
import { loggingTraffic } from './traffic';

const namespace = LOGGING_NAMESPACE;

/** Where logs go. */
export interface LogDestination {
  /** The spec of a flow's output. */
  output(flow: LogFlow): JsonObject;
  /** The last filters of a flow, which give its records the form that the store needs. */
  readonly filters?: (flow: LogFlow) => readonly JsonObject[];
  /** The spec of the output for what Fluentd could not process. */
  readonly errors: JsonObject;
  /** Fluentd's environment. */
  readonly env?: readonly JsonObject[];
  /** Fluentd's workload identity. */
  readonly identity?: PodIdentity;
  /** A ConfigMap whose keys Fluentd reads as files in a folder. */
  readonly files?: { readonly folder: string; readonly configMap: KubernetesObject };
  /** The units that take the logs. */
  readonly dependsOn?: readonly string[];
}

export interface LoggingOperatorProps {
  readonly placement: Placement;
  readonly destination: LogDestination;
  readonly agents?: AgentSizes;
  readonly overrides?: ReleaseOverrides;
}

/** The logging operator, and the agents, flows and outputs that it runs. */
export class LoggingOperator extends Construct {
  constructor(scope: Construct, { placement, destination, agents, overrides }: LoggingOperatorProps) {
    super(scope, OPERATOR);
    addSizing(this, OPERATOR_SIZING, FLUENTD_SIZING, FLUENT_BIT_SIZING, ...TAILER_SIZING);
    ensureNamespace(this, namespace, { labels: PRIVILEGED_LABELS });
    new Release(new Unit(this, OPERATOR), OPERATOR, {
      ...OPERATOR_FACTS,
      namespace,
      chart: OPERATOR_CHART,
      values: placement,
      overrides,
    });

    const pipeline = new Unit(this, 'logging-pipeline', { dependsOn: destination.dependsOn, claimsStorage: true });
    const { files, filters = lastFilters } = destination;
    const volumes = files && [
      { volumeName: 'files', path: files.folder, volume: { configMap: { name: files.configMap.metadata.name } } },
    ];
    if (files) pipeline.add(files.configMap);
    pipeline.add(
      logging(this, placement, agents?.fluentd, destination.env, destination.identity, volumes),
      fluentbitAgent(this, agents?.fluentbit),
      ...tailers(this, placement),
      outputObject({ name: ERRORS_OUTPUT, namespace, clusterWide: true }, withinVolume(destination.errors, 'errors')),
    );
    const outputs = [destination.errors];
    for (const flow of logFlows(this)) {
      const output = destination.output(flow);
      outputs.push(output);
      ensureNamespace(this, flow.namespace);
      pipeline.addFinal(flowObject(flow, filters(flow)), (cluster) => ({
        spec: { match: flow.match(systemNamespaces(cluster)) },
      }));
      pipeline.add(outputObject(flow, withinVolume(output, flow.key)));
    }
    allowTraffic(this, () => loggingTraffic(outputs));
    pipeline.guard(
      'Fluentd buffer storageClass',
      environmentOf(this).common.storageClass ?? null,
      "Fluentd's StatefulSet is made anew, but its claims keep their class until you delete them, and with them the logs not yet sent.",
    );
    addLoggingMonitors(this);
  }
}
