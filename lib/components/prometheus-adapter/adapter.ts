import { Construct } from 'constructs';
import { addSizing, allowTraffic, Release, type ReleaseOverrides, Unit } from '../../addon';
import { MONITORING_NAMESPACE, STACK } from '../kube-prometheus-stack/chart';
import { ADAPTER, ADAPTER_CHART, adapterFacts, adapterTraffic } from './chart';
import { ADAPTER_SIZING } from './sizing';
import { type AdapterOptions, adapterValues } from './values';

export interface PrometheusAdapterProps extends AdapterOptions {
  readonly overrides?: ReleaseOverrides;
}

/** Serves Prometheus's metrics to autoscalers and `kubectl top`. */
export class PrometheusAdapter extends Construct {
  constructor(scope: Construct, props: PrometheusAdapterProps) {
    super(scope, ADAPTER);
    addSizing(this, ADAPTER_SIZING);
    allowTraffic(this, adapterTraffic);
    new Release(new Unit(this, ADAPTER, { dependsOn: [STACK] }), ADAPTER, {
      ...adapterFacts(props),
      namespace: MONITORING_NAMESPACE,
      chart: ADAPTER_CHART,
      values: adapterValues(props),
      overrides: props.overrides,
    });
  }
}
