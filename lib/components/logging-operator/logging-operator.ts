import { Construct } from 'constructs';
import type { ReleaseOverrides } from '../../core/chart-facts';
import { type Dashboard, rateOf } from '../../core/dashboards';
import { environmentOf } from '../../core/environment';
import type { JsonObject } from '../../core/json';
import { addMonitors, type Scrape } from '../../core/monitors';
import { ensureNamespace, PRIVILEGED_LABELS } from '../../core/namespaces';
import { allowTraffic } from '../../core/network-policies';
import type { Placement } from '../../core/placement';
import { Release } from '../../core/release';
import { Unit } from '../../core/unit';
import { fluentbitAgent, LOGGING, logging, tailers } from './agents';
import { LOGGING_NAMESPACE, OPERATOR, OPERATOR_CHART, OPERATOR_FACTS } from './chart';
import { flowObject, type LogFlow, logFlows } from './flows';
import { ERRORS_OUTPUT, outputObject } from './outputs';
import { loggingTraffic } from './traffic';

const namespace = LOGGING_NAMESPACE;

/** Where logs go. */
export interface LogDestination {
  /** The spec of a flow's output. */
  output(flow: LogFlow): JsonObject;
  /** The spec of the output for what Fluentd could not process. */
  readonly errors: JsonObject;
  /** Fluentd's environment. */
  readonly env?: readonly JsonObject[];
  /** The units that take the logs. */
  readonly dependsOn?: readonly string[];
}

export interface LoggingOperatorProps {
  readonly placement: Placement;
  readonly destination: LogDestination;
  readonly overrides?: ReleaseOverrides;
}

const DASHBOARD: Dashboard = {
  title: 'Logs: Fluentd',
  panels: [
    { title: 'Records a second', expr: rateOf('fluentd_output_status_emit_records', 'plugin_id') },
    { title: 'Buffered', expr: 'sum by (plugin_id) (fluentd_output_status_buffer_total_bytes)', unit: 'bytes' },
    { title: 'Errors a second', expr: rateOf('fluentd_output_status_num_errors', 'plugin_id') },
    { title: 'Wait before the next try', expr: 'max by (plugin_id) (fluentd_output_status_retry_wait)', unit: 's' },
  ],
};

/** The logging operator, and the agents, flows and outputs that it runs. */
export class LoggingOperator extends Construct {
  constructor(scope: Construct, { placement, destination, overrides }: LoggingOperatorProps) {
    super(scope, OPERATOR);
    ensureNamespace(this, namespace, { labels: PRIVILEGED_LABELS });
    new Release(new Unit(this, OPERATOR), OPERATOR, {
      ...OPERATOR_FACTS,
      namespace,
      chart: OPERATOR_CHART,
      values: placement,
      overrides,
    });

    const pipeline = new Unit(this, 'logging-pipeline', { dependsOn: destination.dependsOn, claimsStorage: true });
    pipeline.add(
      logging(this, placement, destination.env),
      fluentbitAgent(this),
      ...tailers(this, placement),
      outputObject({ name: ERRORS_OUTPUT, namespace, clusterWide: true }, destination.errors),
    );
    const outputs = [destination.errors];
    for (const flow of logFlows(this)) {
      const output = destination.output(flow);
      outputs.push(output);
      ensureNamespace(this, flow.namespace);
      pipeline.add(flowObject(flow), outputObject(flow, output));
    }
    allowTraffic(this, () => loggingTraffic(outputs));
    pipeline.guard(
      'Fluentd buffer storageClass',
      environmentOf(this).common.storageClass ?? null,
      "Fluentd's StatefulSet is made anew, but its claims keep their class until you delete them, and with them the logs not yet sent.",
    );
    this.addMonitors();
  }

  private addMonitors(): void {
    const agent = (name: string, path: string): Scrape => ({
      name,
      of: 'services',
      labels: { 'app.kubernetes.io/name': name, 'app.kubernetes.io/managed-by': LOGGING },
      port: 'http-metrics',
      path,
    });
    addMonitors(this, OPERATOR, {
      namespace,
      dashboard: DASHBOARD,
      scrapes: [
        { name: OPERATOR, of: 'services', labels: { 'app.kubernetes.io/instance': OPERATOR }, port: 'http' },
        agent('fluentd', '/metrics'),
        agent('fluentbit', '/api/v1/metrics/prometheus'),
      ],
      alerts: [
        {
          name: 'FluentdOutputFailing',
          expr: 'max by (namespace, pod, plugin_id) (fluentd_output_status_retry_wait) > 0',
          for: '15m',
          severity: 'warning',
          summary: 'Fluentd cannot deliver to {{ $labels.plugin_id }}, and is filling its buffer.',
        },
      ],
    });
  }
}
