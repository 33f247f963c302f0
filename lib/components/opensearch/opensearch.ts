import { Construct } from 'constructs';
import {
  CLAIMS_ARE_FIXED,
  environmentOf,
  guardTraffic,
  type IngressOverride,
  isEnabled,
  type JsonObject,
  type OptionalReleaseProps,
  Release,
  type ReleaseOverrides,
  Unit,
  WebEndpoint,
} from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import type { LogFlow } from '../logging-operator/flows';
import { PATIENT_BUFFER } from '../logging-operator/outputs';
import {
  DASHBOARDS,
  DASHBOARDS_CHART,
  DASHBOARDS_FACTS,
  DASHBOARDS_PORT,
  OPENSEARCH,
  OPENSEARCH_CHART,
  OPENSEARCH_FACTS,
  OPENSEARCH_HOST,
  OPENSEARCH_MAJOR,
  OPENSEARCH_PORT,
  openSearchTraffic,
} from './chart';
import { addOpenSearchMonitors } from './monitors';
import { type UpkeepOptions, upkeepJobs } from './upkeep';
import { dashboardsValues, type OpenSearchOptions, openSearchValues } from './values';

/** The spec of the output that sends a flow to an index a day. */
export function openSearchOutput({ indexPrefix }: LogFlow): JsonObject {
  return {
    opensearch: {
      host: OPENSEARCH_HOST,
      port: OPENSEARCH_PORT,
      scheme: 'http',
      logstash_format: true,
      logstash_prefix: indexPrefix,
      suppress_type_name: true,
      request_timeout: '600s',
      // Fluentd must start while OpenSearch is down, and keep to the Service when its pods move.
      verify_os_version_at_startup: false,
      default_opensearch_version: OPENSEARCH_MAJOR,
      reload_connections: false,
      reconnect_on_error: true,
      buffer: PATIENT_BUFFER,
    },
  };
}

export interface OpenSearchProps extends OpenSearchOptions {
  readonly upkeep: UpkeepOptions;
  readonly overrides?: ReleaseOverrides;
  readonly dashboardsOverrides?: OptionalReleaseProps;
  readonly ingress?: IngressOverride;
}

/** Keeps logs on its own volumes, and shows them in Dashboards. */
export class OpenSearch extends Construct {
  constructor(scope: Construct, props: OpenSearchProps) {
    super(scope, OPENSEARCH);
    const namespace = LOGGING_NAMESPACE;
    new Release(new Unit(this, OPENSEARCH, { holdsData: 'the stored logs', claimsStorage: true }), OPENSEARCH, {
      ...OPENSEARCH_FACTS,
      namespace,
      chart: OPENSEARCH_CHART,
      values: openSearchValues(props, environmentOf(this).common.storageClass),
      overrides: props.overrides,
      guarded: {
        'persistence.size': CLAIMS_ARE_FIXED,
        'persistence.storageClass': CLAIMS_ARE_FIXED,
        singleNode:
          'The volumes remember the nodes of their cluster: one of three cannot start alone, and new nodes may form a second cluster. Take a snapshot first.',
      },
    });
    const hasDashboards = isEnabled(props.dashboardsOverrides);
    // A unit that can be pruned, so that nothing goes on deleting from an OpenSearch that was left behind.
    new Unit(this, 'opensearch-upkeep', { dependsOn: [OPENSEARCH] }).add(
      ...upkeepJobs(this, props.upkeep, hasDashboards),
    );
    guardTraffic(this, () => openSearchTraffic(hasDashboards));
    addOpenSearchMonitors(this, props.placement);
    if (!hasDashboards) return;
    const dashboards = new Unit(this, DASHBOARDS, { dependsOn: [OPENSEARCH] });
    new Release(dashboards, DASHBOARDS, {
      ...DASHBOARDS_FACTS,
      namespace,
      chart: DASHBOARDS_CHART,
      values: dashboardsValues(props.placement),
      overrides: props.dashboardsOverrides,
    });
    new WebEndpoint(this, DASHBOARDS, {
      namespace,
      service: DASHBOARDS,
      port: DASHBOARDS_PORT,
      override: props.ingress,
      title: 'OpenSearch Dashboards',
      policyKey: 'loggingOpensearchDashboards',
    });
  }
}
