import type { Construct } from 'constructs';
import { PodMonitor, PrometheusRule, ServiceMonitor } from '../../imports/monitoring.coreos.com';
import { type KubernetesObject, objectOf, type StringMap } from '../kernel/kubernetes';
import { Unit } from '../kernel/unit';
import { type Dashboard, dashboardObject } from './dashboards';
import { servicesOf } from './services';

/** Where a program serves its metrics. */
export interface Scrape {
  readonly name: string;
  /** Whether the labels and the port's name are those of Services or of pods. */
  readonly of: 'services' | 'pods';
  readonly labels: StringMap;
  /**
   * The values of `app.kubernetes.io/component` to scrape, where the labels also pick a part with no metrics.
   * @default - all
   */
  readonly components?: readonly string[];
  readonly port: string;
  /** @default '/metrics' */
  readonly path?: string;
  /** @default - the monitor's own */
  readonly targetNamespace?: string;
  /**
   * Labels to give each target, where a chart's rules or dashboards select by them.
   * @default - none
   */
  readonly relabelings?: readonly Relabeling[];
  /**
   * For Services: the port speaks HTTPS with a certificate of its own making, and asks for Prometheus's token.
   * @default false
   */
  readonly authenticated?: boolean;
}

/** Sets one label of a target. */
export interface Relabeling {
  readonly targetLabel: string;
  /**
   * The pod's label whose value `$1` stands for.
   * @default - none
   */
  readonly podLabel?: string;
  /** @default '$1' */
  readonly replacement?: string;
}

/** How a Service is scraped when it is `authenticated`. */
const WITH_TOKEN = {
  scheme: 'https',
  bearerTokenFile: '/var/run/secrets/kubernetes.io/serviceaccount/token',
  tlsConfig: { insecureSkipVerify: true },
};

export interface Alert {
  readonly name: string;
  readonly expr: string;
  readonly for?: string;
  readonly severity: 'warning' | 'critical';
  readonly summary: string;
}

export interface Monitors {
  readonly namespace: string;
  readonly scrapes: readonly Scrape[];
  /** @default - none */
  readonly alerts?: readonly Alert[];
  /** @default - none */
  readonly dashboard?: Dashboard;
}

/**
 * Has a component scraped, if the cluster has metrics. The unit `<name>-monitors` is a leaf, whereas a chart's own
 * monitor switch would make its release wait for Prometheus.
 */
export function addMonitors(
  scope: Construct,
  name: string,
  { namespace, scrapes, alerts = [], dashboard }: Monitors,
): Unit | undefined {
  const { metrics } = servicesOf(scope);
  if (!metrics) return undefined;
  const unit = new Unit(scope, `${name}-monitors`, { leaf: true }).add(
    ...scrapes.map((scrape) => monitorOf(scrape, namespace)),
  );
  if (dashboard && metrics.dashboardLabels)
    unit.add(dashboardObject(name, namespace, metrics.dashboardLabels, dashboard));
  if (alerts.length === 0) return unit;
  const rules = alerts.map(({ name: alert, severity, summary, ...rule }) => ({
    ...rule,
    alert,
    labels: { severity },
    annotations: { summary },
  }));
  return unit.add(objectOf(PrometheusRule, { metadata: { name, namespace }, spec: { groups: [{ name, rules }] } }));
}

function monitorOf(scrape: Scrape, namespace: string): KubernetesObject {
  const { name, of, labels, components, port, path, targetNamespace } = scrape;
  const matchExpressions = components && [
    { key: 'app.kubernetes.io/component', operator: 'In', values: [...components] },
  ];
  const metadata = { name, namespace };
  const targets = {
    selector: { matchLabels: labels, matchExpressions },
    namespaceSelector: targetNamespace === undefined ? undefined : { matchNames: [targetNamespace] },
  };
  const relabelings = scrape.relabelings?.map(({ podLabel, ...rest }) => ({
    sourceLabels: podLabel === undefined ? undefined : [`__meta_kubernetes_pod_label_${podLabel.replace(/\W/g, '_')}`],
    ...rest,
  }));
  const endpoint = { port, path, relabelings };
  return of === 'pods'
    ? objectOf(PodMonitor, { metadata, spec: { ...targets, podMetricsEndpoints: [endpoint] } })
    : objectOf(ServiceMonitor, {
        metadata,
        spec: { ...targets, endpoints: [{ ...endpoint, ...(scrape.authenticated && WITH_TOKEN) }] },
      });
}
