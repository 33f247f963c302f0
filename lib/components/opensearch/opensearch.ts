import { Construct } from 'constructs';
import {
  addSizing,
  CLAIMS_ARE_FIXED,
  environmentOf,
  guardTraffic,
  type IngressOverride,
  isEnabled,
  type OptionalReleaseProps,
  Release,
  type ReleaseOverrides,
  Unit,
  WebEndpoint,
} from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import {
  DASHBOARDS,
  DASHBOARDS_CHART,
  DASHBOARDS_FACTS,
  DASHBOARDS_PORT,
  OPENSEARCH,
  OPENSEARCH_CHART,
  OPENSEARCH_FACTS,
  openSearchTraffic,
} from './chart';
import { addOpenSearchMonitors } from './monitors';
import { DASHBOARDS_SIZING, EXPORTER_SIZING, OPENSEARCH_SIZING, UPKEEP_SIZING } from './sizing';
import { type UpkeepOptions, upkeepJobs } from './upkeep';
import { dashboardsValues, type OpenSearchOptions, openSearchValues } from './values';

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
    addSizing(this, OPENSEARCH_SIZING, DASHBOARDS_SIZING, EXPORTER_SIZING, UPKEEP_SIZING);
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
