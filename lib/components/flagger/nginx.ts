import { Construct } from 'constructs';
import {
  addSizing,
  addTransform,
  deepMerge,
  environmentOf,
  type KubernetesObject,
  Release,
  type ReleaseOverrides,
  resolvePlacement,
  Unit,
} from '../../addon';
import { NGINX_CHART, NGINX_NAMESPACE, nginxFacts } from '../ingress-nginx/chart';
import { NGINX_DEPLOYMENT_SIZING, NGINX_SIZING } from '../ingress-nginx/sizing';
import { type FleetPart, kuratorNaming } from '../kurator/fleet-part';

/** Flagger's Prometheus finds nginx by these. */
const SCRAPED = {
  controller: {
    metrics: { enabled: true },
    podAnnotations: { 'prometheus.io/scrape': 'true', 'prometheus.io/port': '10254' },
  },
};

/** An nginx for Flagger to steer, on a cluster that has none. */
export class FlaggerNginx extends Construct {
  constructor(scope: Construct, overrides: ReleaseOverrides, part: FleetPart) {
    super(scope, 'nginx');
    addSizing(this, NGINX_SIZING, NGINX_DEPLOYMENT_SIZING);
    const placement = resolvePlacement(environmentOf(this).common);
    const unit = new Unit(this, 'ingress-nginx', { admits: ['networking.k8s.io/Ingress'] });
    new Release(unit, 'nginx', {
      ...nginxFacts('single', 'Deployment'),
      releaseName: 'ingress-nginx',
      ...kuratorNaming(this, part, NGINX_NAMESPACE, 'nginx'),
      namespace: NGINX_NAMESPACE,
      chart: NGINX_CHART,
      values: deepMerge(SCRAPED, { controller: { ...placement, admissionWebhooks: { patch: placement } } }),
      overrides,
    });
  }
}

/** Has the ingress module's nginx scraped by Flagger's Prometheus. The user's own values still win. */
export function shareNginx(scope: Construct): void {
  addTransform(scope, (entries) =>
    entries.map((entry) =>
      entry.release?.chart === NGINX_CHART.name && !entry.unit.foreign
        ? { ...entry, object: deepMerge(entry.object, { spec: { values: SCRAPED } }, entry.object) as KubernetesObject }
        : entry,
    ),
  );
}
