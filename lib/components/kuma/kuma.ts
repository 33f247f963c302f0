import { Construct } from 'constructs';
import {
  addSizing,
  deepMerge,
  engineCapabilities,
  ensureNamespace,
  environmentOf,
  Release,
  type ReleaseOverrides,
  type RepositoryChart,
  resolvePlacement,
  Unit,
} from '../../addon';
import { bitnamiImages } from '../bitnami';
import { type FleetPart, isPinned, kuratorNaming } from '../kurator/fleet-part';
import { recorded } from '../recorded';
import { KUMA_SIZING } from './sizing';

export const KUMA_NAMESPACE = 'kuma-system';

const CHART: RepositoryChart = { repository: 'https://kumahq.github.io/charts', name: 'kuma', version: '2.7.3' };
const HOOK_IMAGES = [{ key: 'kubectl.image', withdrawn: 'docker.io/bitnami/kubectl:1.27.5' }];

const FACTS = recorded(CHART, {
  images: ['kuma-cp', 'kuma-dp', 'kuma-init', 'kumactl'].map((name) => ({
    image: `docker.io/kumahq/${name}`,
    values: ({ registry }) => ({ global: { image: { registry: `${registry}/kumahq` } } }),
  })),
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [name] } }),
  advisory: {
    message: "Bitnami has withdrawn the kubectl image of Kuma 2.7.3's hooks, so a frozen copy is used in its place",
    fix: 'set config.chart.version to 2.7.29 or later',
  },
});

/** Without Helm the chart cannot look its certificate up, so this differs in every render. */
const DRAWN_CHECKSUM = {
  target: { group: 'apps', kind: 'Deployment' },
  paths: ['/spec/template/metadata/annotations/checksum~1tls-secrets'],
};

/** Kuma's control plane. */
export class Kuma extends Construct {
  constructor(scope: Construct, overrides: ReleaseOverrides, part: FleetPart) {
    super(scope, 'kuma');
    addSizing(this, KUMA_SIZING);
    const namespace = KUMA_NAMESPACE;
    const placement = resolvePlacement(environmentOf(this).common);
    const { images, repairs } = bitnamiImages(HOOK_IMAGES, isPinned(this, CHART, overrides));
    // A hook would set this label, but Flux takes off what kubectl adds to its objects.
    ensureNamespace(this, namespace, { labels: { 'kuma.io/system-namespace': 'true' } });
    new Release(new Unit(this, 'kuma', { admits: ['*'] }), 'kuma', {
      ...FACTS,
      ...kuratorNaming(this, part, namespace, 'kuma'),
      images: [...(FACTS.images ?? []), ...images],
      namespace,
      chart: CHART,
      values: deepMerge(repairs, { controlPlane: placement, hooks: placement }),
      overrides,
      spec:
        engineCapabilities(this)?.installsWithHelm === false
          ? { driftDetection: { ignore: [DRAWN_CHECKSUM] } }
          : undefined,
    });
  }
}
