import { Construct } from 'constructs';
import {
  addSizing,
  addTrustedCa,
  allowTraffic,
  CLAIMS_ARE_FIXED,
  declareOwnLogin,
  deepMerge,
  ensureNamespace,
  environmentOf,
  type Guarded,
  type IngressOverride,
  isEnabled,
  type JsonObject,
  type Placement,
  PRIVILEGED_LABELS,
  Release,
  type ReleaseOverrides,
  type ReleaseProps,
  type SecretReference,
  servicesOf,
  Unit,
  useSecret,
  WebEndpoint,
  withoutParts,
} from '../../addon';
import type { UserCredentials } from '../object-storage/props';
import { withDefaultUser } from '../user-credentials';
import { type AlertRoutes, alertmanagerValues } from './alertmanager';
import {
  AGENT_FACTS,
  ALERTMANAGER,
  ALERTMANAGER_PORT,
  CRDS_CHART,
  CRDS_FACTS,
  GRAFANA_PORT,
  MONITORING_NAMESPACE,
  PROMETHEUS,
  PROMETHEUS_PORT,
  STACK,
  STACK_CHART,
  STACK_FACTS,
} from './chart';
import { dataSources, type LongTermStore, TENANT_HEADER } from './data-sources';
import { addFluxMonitors, FLUX_STATE_VALUES } from './flux';
import { anonymousAccess, GRAFANA_ADMIN, grafanaValues } from './grafana';
import { addKubeProxyMonitors, DIRECT_SCRAPE, NO_DIRECT_SCRAPE } from './kube-proxy';
import { addClusterMonitors, OPERATOR_JOB, RULE_VALUES } from './monitors';
import { stackSizing } from './sizing';
import { type StackSwitches, switchedFacts, switchedTraffic, switchedValues } from './switches';
import { collectorTraffic, uiTraffic } from './traffic';
import { AGENT_VALUES, type CollectorOptions, collectorValues, type StorageOptions, storingValues } from './values';

const namespace = MONITORING_NAMESPACE;
const CLAIM = 'prometheus.prometheusSpec.storageSpec.volumeClaimTemplate.spec';
const GUARDED: Guarded = {
  'prometheus.agentMode':
    'An agent stores nothing, so the dashboards go. Prometheus, its PVC and what sends alerts are left running until you delete them.',
  [`${CLAIM}.resources.requests.storage`]: CLAIMS_ARE_FIXED,
  [`${CLAIM}.storageClassName`]: CLAIMS_ARE_FIXED,
};

/** What a Prometheus that stores its samples comes with. */
export interface StoringProps {
  readonly storage: StorageOptions;
  readonly longTerm?: LongTermStore;
  readonly alertRoutes: AlertRoutes;
  readonly grafana: {
    readonly placement: Placement;
    readonly adminUser?: UserCredentials | SecretReference;
    readonly usersRoleAttributePath?: string;
    readonly basicAuthIngress?: boolean;
  };
  readonly ingresses: {
    readonly [key in 'prometheus' | 'alertmanager' | 'grafana' | 'grafanaBasicAuth']?: IngressOverride;
  };
}

export interface KubePrometheusStackProps extends Omit<CollectorOptions, 'cluster'> {
  readonly switches: StackSwitches;
  readonly kubeProxyOnLoopback?: boolean;
  /** Absent for an agent. */
  readonly storing?: StoringProps;
  readonly overrides?: ReleaseOverrides;
  readonly crdOverrides?: ReleaseOverrides;
}

/** The Prometheus operator and what it runs, Grafana, and the exporters of nodes and Kubernetes objects. */
export class KubePrometheusStack extends Construct {
  constructor(scope: Construct, props: KubePrometheusStackProps) {
    super(scope, STACK);
    addSizing(this, ...stackSizing(props.storing !== undefined, props.switches));
    const { storing, switches } = props;
    ensureNamespace(this, namespace, { labels: PRIVILEGED_LABELS });
    if (isEnabled(switches.prometheusOperatorCrds)) {
      // A separate unit, so that monitors wait only for the CRDs and not for a PVC or a Secret.
      new Release(new Unit(this, CRDS_CHART.name), CRDS_CHART.name, {
        ...CRDS_FACTS,
        namespace,
        chart: CRDS_CHART,
        overrides: props.crdOverrides,
      });
    }

    const longTerm = storing?.longTerm;
    const writes = longTerm ? [{ url: longTerm.writeUrl, headers: { [TENANT_HEADER]: longTerm.tenant } }] : [];
    const remoteWrite = [...writes, ...props.remoteWrite];
    const collector = collectorValues({ ...props, cluster: environmentOf(this).cluster, remoteWrite });
    allowTraffic(this, () =>
      switchedTraffic([...collectorTraffic(remoteWrite), ...(storing ? uiTraffic() : [])], switches),
    );
    const unit = new Unit(this, STACK, storing && { holdsData: 'the metrics in Prometheus', claimsStorage: true });
    const { values, final } = storing ? this.serve(unit, storing, props) : { values: AGENT_VALUES };
    const proxied = props.kubeProxyOnLoopback;
    if (proxied) addKubeProxyMonitors(this);
    new Release(unit, STACK, {
      ...withoutParts(switchedFacts(storing ? STACK_FACTS : AGENT_FACTS, switches), proxied ? [DIRECT_SCRAPE] : []),
      namespace,
      chart: STACK_CHART,
      values: switchedValues(
        deepMerge(collector, OPERATOR_JOB, FLUX_STATE_VALUES, proxied ? NO_DIRECT_SCRAPE : undefined, values),
        switches,
      ),
      final,
      overrides: props.overrides,
      guarded: storing && GUARDED,
    });
  }

  /** Makes the UIs' endpoints and Secrets, and gives the values that depend on them. */
  private serve(
    unit: Unit,
    storing: StoringProps,
    { placement, switches }: KubePrometheusStackProps,
  ): Pick<ReleaseProps, 'values' | 'final'> {
    const { ingresses } = storing;
    const prometheus = new WebEndpoint(this, 'prometheus', {
      namespace,
      service: PROMETHEUS,
      port: PROMETHEUS_PORT,
      override: ingresses.prometheus,
      title: 'Prometheus',
      policyKey: 'monitoringPrometheus',
    });
    const alertmanager =
      isEnabled(switches.alertmanager) &&
      new WebEndpoint(this, 'alertmanager', {
        namespace,
        service: ALERTMANAGER,
        port: ALERTMANAGER_PORT,
        override: ingresses.alertmanager,
        title: 'Alertmanager',
        policyKey: 'monitoringAlertmanager',
      });
    addClusterMonitors(this, isEnabled(switches.grafana));
    if (isEnabled(switches.kubeStateMetrics)) addFluxMonitors(this);
    const { values, final } = alertmanager
      ? alertmanagerValues(this, storing.alertRoutes, placement, alertmanager.url)
      : {};
    const storage = storingValues(storing.storage, environmentOf(this).common.storageClass, prometheus.url);
    const grafana = isEnabled(switches.grafana) ? this.serveGrafana(unit, storing) : undefined;
    return { values: deepMerge(storage, values, RULE_VALUES, grafana), final };
  }

  private serveGrafana(unit: Unit, { grafana, ingresses, longTerm }: StoringProps): JsonObject {
    const { report } = environmentOf(this);
    const services = servicesOf(this);
    const { adminUser, usersRoleAttributePath: roleExpression } = grafana;
    const backend = { namespace, service: 'grafana', port: GRAFANA_PORT };
    const endpoint = new WebEndpoint(this, 'grafana', {
      ...backend,
      override: ingresses.grafana,
      title: 'Grafana',
      policyKey: 'monitoringGrafana',
      routeOptions: { allow_websockets: true, preserve_host_header: true, pass_identity_headers: true },
    });
    if (grafana.basicAuthIngress) {
      new WebEndpoint(this, 'grafana-basic-auth', { ...backend, override: ingresses.grafanaBasicAuth, ownLogin: true });
    }
    const turnedOff = (values: JsonObject): string | undefined => anonymousAccess(values.grafana);
    declareOwnLogin(this, { release: STACK, under: 'grafana.', turnedOff, endpoints: ['grafana-basic-auth'] });
    const { host } = endpoint;
    const proxied = services.auth?.type === 'sso' && host !== undefined && !ingresses.grafana?.disableAuth;
    if (roleExpression && !proxied) {
      report
        .at('grafana', 'usersRoleAttributePath')
        .warn('has no effect unless Grafana is behind SSO', 'remove it, or use the auth type sso');
    }
    const pem = proxied ? services.auth.trustedCa : undefined;
    const trustedCa = pem ? addTrustedCa(unit, namespace, pem, '/etc/oidc-trusted-ca') : undefined;
    return grafanaValues({
      placement: grafana.placement,
      admin: useSecret(this, {
        namespace,
        name: 'grafana-admin',
        format: GRAFANA_ADMIN,
        source: withDefaultUser(adminUser, 'admin'),
        report: report.at('grafana', 'adminUser'),
      }),
      url: endpoint.url,
      sso: proxied ? { proxyHost: services.auth.host, host, roleExpression, trustedCa } : undefined,
      dataSources: dataSources(services, longTerm),
    });
  }
}
