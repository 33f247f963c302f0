import { Construct } from 'constructs';
import { addSizing, environmentOf, mergePatch, patching, Release, Unit } from '../../addon';
import { GRAFANA_CHART, GRAFANA_FACTS } from './chart';
import { GRAFANA_UNIT, grafanaService, type HubGrafanaOptions } from './options';
import { GRAFANA_SIZING } from './sizing';
import { hubGrafanaValues } from './values';

const labels = { 'app.kubernetes.io/component': 'grafana' };

/** A selector cannot change. With that of Bitnami's chart, either chart takes over the other's Deployment and volume. */
const SELECTOR = {
  spec: { selector: { matchLabels: labels }, template: { metadata: { labels } } },
};

/** The hub's Grafana. */
export class HubGrafana extends Construct {
  constructor(scope: Construct, options: HubGrafanaOptions) {
    super(scope, 'grafana');
    addSizing(this, GRAFANA_SIZING);
    const { namespace, releaseName, overrides } = options;
    new Release(new Unit(this, 'fleet-grafana', GRAFANA_UNIT), 'grafana', {
      ...GRAFANA_FACTS,
      namespace,
      releaseName,
      chart: GRAFANA_CHART,
      values: hubGrafanaValues(options, environmentOf(this).common),
      overrides,
      spec: patching(mergePatch({ kind: 'Deployment|StatefulSet', name: grafanaService(overrides) }, SELECTOR)),
    });
  }
}
