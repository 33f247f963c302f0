import { Construct } from 'constructs';
import { addSizing, allowTraffic, type KubernetesObject, Release, type ReleaseOverrides, Unit } from '../../addon';
import { MONITORING_NAMESPACE, STACK } from '../kube-prometheus-stack/chart';
import { ADAPTER, ADAPTER_CHART, adapterFacts, adapterTraffic, RESOURCE_METRICS_API } from './chart';
import { ADAPTER_SIZING } from './sizing';
import { type AdapterOptions, adapterValues } from './values';

/** Lets whoever has the role view, edit or admin run `kubectl top`. The chart has no such role. */
const METRICS_READER: KubernetesObject = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: `${ADAPTER}-metrics-reader`, labels: { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' } },
  rules: [{ apiGroups: [RESOURCE_METRICS_API], resources: ['pods', 'nodes'], verbs: ['get', 'list', 'watch'] }],
};

export interface PrometheusAdapterProps extends AdapterOptions {
  readonly overrides?: ReleaseOverrides;
}

/** Serves Prometheus's metrics to autoscalers and `kubectl top`. */
export class PrometheusAdapter extends Construct {
  constructor(scope: Construct, props: PrometheusAdapterProps) {
    super(scope, ADAPTER);
    addSizing(this, ADAPTER_SIZING);
    allowTraffic(this, adapterTraffic);
    const unit = new Unit(this, ADAPTER, { dependsOn: [STACK] }).add(props.resource ? METRICS_READER : undefined);
    new Release(unit, ADAPTER, {
      ...adapterFacts(props),
      namespace: MONITORING_NAMESPACE,
      chart: ADAPTER_CHART,
      values: adapterValues(props),
      overrides: props.overrides,
    });
  }
}
