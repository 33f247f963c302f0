import { Construct } from 'constructs';
import {
  addSizing,
  type ChartFacts,
  deepMerge,
  environmentOf,
  type JsonObject,
  KEEP_ON_UNINSTALL,
  listAt,
  Release,
  type ReleaseOverrides,
  type RepositoryChart,
  resolvePlacement,
  type SecretFormat,
  type SecretHandle,
  stringAt,
  Unit,
  valueAt,
} from '../../addon';
import { BITNAMI_CHARTS, bitnamiAdvisory, bitnamiImages, bitnamiPullSecret, bitnamiStorage } from '../bitnami';
import { isPinned } from '../kurator/fleet-part';
import { GRAFANA_SIZING } from './sizing';

const CHART: RepositoryChart = { repository: BITNAMI_CHARTS, name: 'grafana', version: '8.2.33' };
const IMAGES = [{ key: 'image', withdrawn: 'docker.io/bitnami/grafana:9.4.7-debian-11-r2' }];

const OBJECTS: ChartFacts['renders'] = {
  ConfigMap: ['grafana-envvars'],
  Deployment: ['grafana'],
  PersistentVolumeClaim: ['grafana'],
  Service: ['grafana'],
  ServiceAccount: ['grafana'],
};

export const GRAFANA_PORT = 3000;

export const ADMIN_PASSWORD: SecretFormat<'password'> = {
  description: "The password of the hub's Grafana administrator",
  parts: { password: { generate: 'alphanumeric' } },
  keys: { password: 'password' },
  renamable: true,
};

export interface HubGrafanaOptions {
  readonly namespace: string;
  readonly releaseName?: string;
  readonly password: SecretHandle;
  readonly thanosUrl?: string;
  readonly overrides: ReleaseOverrides;
}

export function grafanaService({ values }: ReleaseOverrides): string {
  return stringAt(values, 'fullnameOverride') || 'grafana';
}

/** The hub's Grafana. */
export class HubGrafana extends Construct {
  constructor(scope: Construct, { namespace, releaseName, password, thanosUrl, overrides }: HubGrafanaOptions) {
    super(scope, 'grafana');
    addSizing(this, GRAFANA_SIZING);
    const { common } = environmentOf(this);
    const { images, repairs } = bitnamiImages(IMAGES, isPinned(this, CHART, overrides));
    const values = deepMerge(
      overrides.values,
      thanosUrl === undefined ? undefined : withThanos(overrides.values, thanosUrl),
    );
    const unit = new Unit(this, 'fleet-grafana', { claimsStorage: true, holdsData: "Grafana's dashboards and users" });
    new Release(unit, 'grafana', {
      namespace,
      releaseName,
      chart: CHART,
      renders: {
        ...OBJECTS,
        Secret: valueAt(values, 'datasources', 'secretDefinition') ? ['grafana-datasources'] : [],
      },
      images,
      pullSecretValues: bitnamiPullSecret,
      advisory: bitnamiAdvisory('grafana 8.2.33', 'for a current Grafana, use the monitoring module on the hub'),
      values: deepMerge(repairs, {
        fullnameOverride: 'grafana',
        ...bitnamiStorage(common),
        admin: { existingSecret: password.name, existingSecretPasswordKey: password.key('password') },
        // A second pod could not mount the volume, so the old one has to go first.
        grafana: { ...resolvePlacement(common), updateStrategy: { type: 'Recreate' } },
        persistence: { annotations: KEEP_ON_UNINSTALL },
      }),
      overrides: { ...overrides, values },
    });
  }
}

/** Thanos goes after the user's own data sources. Grafana refuses two of one name, and two defaults. */
function withThanos(values: JsonObject | undefined, url: string): JsonObject | undefined {
  const own = listAt(values, 'datasources', 'secretDefinition', 'datasources');
  if (own.some((source) => stringAt(source, 'name') === 'Thanos')) return undefined;
  const isDefault = !own.some((source) => valueAt(source, 'isDefault') === true);
  const thanos = { name: 'Thanos', type: 'prometheus', url, access: 'proxy', isDefault };
  return { datasources: { secretDefinition: { apiVersion: 1, datasources: [...own, thanos] } } };
}
