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
  type RepositoryChart,
  resolvePlacement,
  Unit,
  valueAt,
} from '../../addon';
import { BITNAMI_CHARTS, bitnamiAdvisory, bitnamiImages, bitnamiPullSecret, bitnamiStorage } from '../bitnami';
import { GRAFANA_UNIT, type HubGrafanaOptions, thanosSource } from '../hub-grafana/options';
import { isPinned } from '../kurator/fleet-part';
import { GRAFANA_SIZING } from './sizing';

export const BITNAMI_GRAFANA: RepositoryChart = { repository: BITNAMI_CHARTS, name: 'grafana', version: '8.2.33' };
const IMAGES = [{ key: 'image', withdrawn: 'docker.io/bitnami/grafana:9.4.7-debian-11-r2' }];

const OBJECTS: ChartFacts['renders'] = {
  ConfigMap: ['grafana-envvars'],
  Deployment: ['grafana'],
  PersistentVolumeClaim: ['grafana'],
  Service: ['grafana'],
  ServiceAccount: ['grafana'],
};

/** The hub's Grafana as Kurator installs it. */
export class BitnamiGrafana extends Construct {
  constructor(scope: Construct, { namespace, releaseName, password, thanosUrl, overrides }: HubGrafanaOptions) {
    super(scope, 'grafana');
    addSizing(this, GRAFANA_SIZING);
    const { common } = environmentOf(this);
    const { images, repairs } = bitnamiImages(IMAGES, isPinned(this, BITNAMI_GRAFANA, overrides));
    const values = deepMerge(overrides.values, withThanos(overrides.values, thanosUrl));
    const unit = new Unit(this, 'fleet-grafana', GRAFANA_UNIT);
    new Release(unit, 'grafana', {
      namespace,
      releaseName,
      chart: BITNAMI_GRAFANA,
      renders: {
        ...OBJECTS,
        Secret: valueAt(values, 'datasources', 'secretDefinition') ? ['grafana-datasources'] : [],
      },
      images,
      pullSecretValues: bitnamiPullSecret,
      advisory: bitnamiAdvisory(BITNAMI_GRAFANA),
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

function withThanos(values: JsonObject | undefined, url: string | undefined): JsonObject | undefined {
  const own = listAt(values, 'datasources', 'secretDefinition', 'datasources');
  const thanos = thanosSource(own, url);
  return thanos && { datasources: { secretDefinition: { apiVersion: 1, datasources: [...own, thanos] } } };
}
