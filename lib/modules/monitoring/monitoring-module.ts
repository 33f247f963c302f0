import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  checkNotServed,
  environmentOf,
  isEnabled,
  type Placement,
  type PlacementOverrides,
  resolvePlacement,
} from '../../addon';
import { BlackboxExporter } from '../../components/blackbox-exporter/blackbox-exporter';
import { MONITORING_NAMESPACE } from '../../components/kube-prometheus-stack/chart';
import { DASHBOARD_LABELS } from '../../components/kube-prometheus-stack/grafana';
import { addEtcdMonitors, addLoadBalancerMonitors } from '../../components/kube-prometheus-stack/machines';
import { useRemoteWrite } from '../../components/kube-prometheus-stack/remote-write';
import { KubePrometheusStack, type StoringProps } from '../../components/kube-prometheus-stack/stack';
import { MIMIR_STORE, Mimir } from '../../components/mimir/mimir';
import { useBucket } from '../../components/object-storage/storage';
import { PrometheusAdapter } from '../../components/prometheus-adapter/adapter';
import { RESOURCE_METRICS_API } from '../../components/prometheus-adapter/chart';
import { X509Exporter } from '../../components/x509-exporter/x509-exporter';
import { checkMonitoring } from './checks';
import type { MonitoringConfig, MonitoringModuleProps } from './props';

/** Prometheus with alerts, dashboards and exporters; with Mimir behind it, or as an agent that only forwards. */
export class MonitoringModule extends Addon {
  static readonly rules: AddonRules<MonitoringConfig, 'monitoring'> = {
    key: 'monitoring',
    schema: 'MonitoringModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 40 },
    check: checkMonitoring,
    offers({ type, grafana }) {
      if (type === 'none') return {};
      if (type === 'prometheusAgent' || !isEnabled(grafana)) return { metrics: {} };
      return { metrics: { dashboardLabels: DASHBOARD_LABELS } };
    },
  };

  constructor(
    scope: Construct,
    id: string,
    private readonly props: MonitoringModuleProps,
  ) {
    super(scope, id);
    this.assemble(MonitoringModule.rules, props, ({ report }) => {
      const { type, blackboxExporter, x509Exporter } = props;
      if (type === 'none') return;
      const block = type === 'prometheusAgent' ? type : 'prometheus';
      checkNotServed(this, 'monitoring.coreos.com', props.prometheusOperatorCrds, report.at('prometheusOperatorCrds'));
      new KubePrometheusStack(this, {
        switches: props,
        placement: this.place(),
        kubeStateMetricsPlacement: this.place(props.kubeStateMetrics),
        resources: props[block]?.resources,
        remoteWrite: useRemoteWrite(this, props[block]?.remoteWrite, report.at(block, 'remoteWrite')),
        storing: type === 'prometheusAgent' ? undefined : this.storing(),
        etcd: props.etcd,
        kubeProxyOnLoopback: props.kubeProxyOnLoopback,
        overrides: props.kubePrometheusStack,
        crdOverrides: props.prometheusOperatorCrds,
      });
      if (props.etcd) addEtcdMonitors(this, props.etcd);
      if (props.loadBalancers) addLoadBalancerMonitors(this, props.loadBalancers);
      if (isEnabled(blackboxExporter)) {
        new BlackboxExporter(this, { placement: this.place(blackboxExporter), overrides: blackboxExporter });
      }
      if (isEnabled(x509Exporter)) {
        new X509Exporter(this, { placement: this.place(x509Exporter), overrides: x509Exporter });
      }
      if (type !== 'prometheusAgent') this.addAdapter();
      if (type === 'mimir') this.addMimir();
    });
  }

  private place(block?: { readonly overrides?: PlacementOverrides }): Placement {
    return resolvePlacement(block?.overrides, this.props.overrides, environmentOf(this).common);
  }

  private storing(): StoringProps {
    const { type, prometheus = {}, alertmanager = {}, grafana, overrides } = this.props;
    return {
      storage: prometheus,
      longTerm: type === 'mimir' ? MIMIR_STORE : undefined,
      alertRoutes: alertmanager,
      grafana: { ...grafana, placement: this.place(grafana) },
      ingresses: overrides?.ingresses ?? {},
    };
  }

  private addAdapter(): void {
    const { prometheusAdapter: adapter = {} } = this.props;
    const served = environmentOf(this).apis?.includes(RESOURCE_METRICS_API);
    const { resourceMetrics: resource = !served, installEnhancedHPAMetrics: enhanced = true, resources } = adapter;
    if (!isEnabled(adapter) || (!resource && !enhanced)) return;
    if (resource && !isEnabled(this.props.nodeExporter)) {
      environmentOf(this)
        .report.at('nodeExporter', 'enabled')
        .warn(
          'is false, so the adapter has no usage of nodes to serve to kubectl top',
          'run metrics-server, and set prometheusAdapter.resourceMetrics to false',
        );
    }
    new PrometheusAdapter(this, { resource, enhanced, resources, placement: this.place(adapter), overrides: adapter });
  }

  private addMimir(): void {
    const { mimir, minio, overrides } = this.props;
    const bucket = useBucket(this, 'mimir', mimir, {
      name: 'minio-monitoring',
      namespace: MONITORING_NAMESPACE,
      holds: "Mimir's metrics",
      config: minio,
      placedLike: [overrides],
      console: { policyKey: 'monitoringMinioConsole', override: overrides?.ingresses?.minio },
    });
    new Mimir(this, { bucket, placement: this.place(mimir), retentionTime: mimir?.retentionTime, overrides: mimir });
  }
}
