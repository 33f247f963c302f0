import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  ENDPOINTS,
  environmentOf,
  type SecretRef,
  stringAt,
  useSecret,
  WebEndpoint,
} from '../../addon';
import { choosesBitnami } from '../../components/bitnami';
import { BITNAMI_GRAFANA, BitnamiGrafana } from '../../components/bitnami-grafana/grafana';
import { HubGrafana } from '../../components/hub-grafana/grafana';
import { ADMIN_PASSWORD, GRAFANA_PORT, grafanaService } from '../../components/hub-grafana/options';
import {
  HUB_NAMESPACE,
  kuratorReleaseName,
  overridesOf,
  refuseSecretValues,
} from '../../components/kurator/fleet-part';
import type { GrafanaPart, GrafanaPluginProps } from './props';

/** Grafana on a fleet's hub. */
export class GrafanaPlugin extends Addon {
  static readonly rules: AddonRules<GrafanaPart, 'grafana'> = {
    key: 'grafana',
    schema: 'GrafanaPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 100 },
    check({ extraArgs, adminPassword }, report) {
      if (adminPassword && (extraArgs?.admin?.password || extraArgs?.admin?.existingSecret)) {
        report.at('adminPassword').error('is given in extraArgs.admin too', 'remove one of them');
      }
      refuseSecretValues(extraArgs, { adminPassword: "give it as the plugin's adminPassword" }, report.at('extraArgs'));
    },
  };

  /** Where Grafana answers from inside the cluster. */
  endpoint?: string;

  constructor(scope: Construct, id: string, props: GrafanaPluginProps) {
    super(scope, id);
    this.assemble(GrafanaPlugin.rules, props, ({ services, report }) => {
      const { namespace = HUB_NAMESPACE, extraArgs, chart } = props;
      const { password: literal, ...admin } = extraArgs?.admin ?? {};
      const password = useSecret(this, {
        namespace,
        name: 'grafana-admin',
        format: ADMIN_PASSWORD,
        source: props.adminPassword ?? existingSecret(admin) ?? literal,
        report: literal ? report.at('extraArgs', 'admin', 'password') : report.at('adminPassword'),
      });
      let thanosUrl = services.fleetMetrics?.queryUrl;
      if (thanosUrl && stringAt(extraArgs, 'datasources', 'secretName')) {
        report
          .at('extraArgs', 'datasources', 'secretName')
          .warn('takes the place of the Thanos data source', `add ${thanosUrl} to that Secret`);
        thanosUrl = undefined;
      }
      const overrides = { chart, values: { ...extraArgs, admin } };
      const releaseName = kuratorReleaseName(props, namespace, 'grafana');
      const isBitnami = choosesBitnami(BITNAMI_GRAFANA, props, chart, environmentOf(this).charts);
      new (isBitnami ? BitnamiGrafana : HubGrafana)(this, { namespace, releaseName, password, thanosUrl, overrides });
      new WebEndpoint(this, 'fleet-grafana', {
        namespace,
        service: grafanaService(overrides),
        port: GRAFANA_PORT,
        override: props.ingress,
        title: 'Fleet Grafana',
        routeOptions: { allow_websockets: true, preserve_host_header: true },
      });
      this.endpoint = grafanaUrlOf(props);
      ENDPOINTS.add(this, { name: 'fleet-grafana-service', url: this.endpoint, access: 'cluster' });
    });
  }
}

function existingSecret(admin: object): SecretRef | undefined {
  const name = stringAt(admin, 'existingSecret');
  const password = stringAt(admin, 'passwordKey') ?? stringAt(admin, 'existingSecretPasswordKey') ?? 'password';
  return name ? { name, keys: { password } } : undefined;
}

export function grafanaUrlOf(part: GrafanaPart): string {
  return `http://${grafanaService(overridesOf(part))}.${part.namespace ?? HUB_NAMESPACE}.svc:${GRAFANA_PORT}`;
}
