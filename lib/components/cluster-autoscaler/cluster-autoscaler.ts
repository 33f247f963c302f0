import { Construct } from 'constructs';
import {
  type Alert,
  addMonitors,
  addSizing,
  environmentOf,
  instance,
  kubernetesVersionOf,
  Release,
  type Reporter,
  stringAt,
  Unit,
} from '../../addon';
import { type AwsComponentOptions, EKS_NAMESPACE } from '../eks';
import { AUTOSCALER, AUTOSCALER_CHART, AUTOSCALER_SIZING, autoscalerFacts, autoscalerTag } from './chart';

const ALERTS: readonly Alert[] = [
  {
    name: 'ClusterAutoscalerScaleUpFailing',
    expr: 'sum by (namespace, reason) (increase(cluster_autoscaler_failed_scale_ups_total[30m])) > 0',
    for: '30m',
    severity: 'warning',
    summary: 'The cluster autoscaler keeps failing to add nodes: {{ $labels.reason }}.',
  },
  {
    name: 'ClusterAutoscalerCloudErrors',
    expr: 'sum by (namespace) (increase(cluster_autoscaler_errors_total{type="cloudProviderError"}[10m])) > 0',
    for: '30m',
    severity: 'warning',
    summary: "The cluster autoscaler's calls to AWS keep failing. Check its role.",
  },
];

/** Adds and removes the nodes of the Auto Scaling groups that have the cluster's tags. `report` is at its block. */
export class ClusterAutoscaler extends Construct {
  constructor(scope: Construct, options: AwsComponentOptions, report: Reporter) {
    super(scope, AUTOSCALER);
    addSizing(this, AUTOSCALER_SIZING);
    const { clusterName, region, placement, annotations, overrides } = options;
    const namespace = EKS_NAMESPACE;
    const version = kubernetesVersionOf(environmentOf(this));
    const tag = stringAt(overrides?.values, 'image', 'tag') ?? (version && autoscalerTag(version));
    if (!tag) {
      report.warn(
        "must have the cluster's minor version, which is not known, so it has that of its chart",
        "set the cluster's kubernetesVersion",
      );
    }
    new Release(new Unit(this, AUTOSCALER), AUTOSCALER, {
      ...autoscalerFacts(tag),
      namespace,
      chart: AUTOSCALER_CHART,
      values: {
        ...placement,
        fullnameOverride: AUTOSCALER,
        image: tag ? { tag } : undefined,
        autoDiscovery: { clusterName },
        awsRegion: region,
        rbac: { serviceAccount: { name: AUTOSCALER, annotations } },
        // Nearly every pod has an emptyDir, so by default hardly any node could be removed.
        extraArgs: { expander: 'least-waste', 'skip-nodes-with-local-storage': false },
      },
      overrides,
    });
    addMonitors(this, AUTOSCALER, {
      namespace,
      scrapes: [{ name: AUTOSCALER, of: 'services', labels: instance(AUTOSCALER), port: 'http' }],
      alerts: ALERTS,
    });
  }
}
