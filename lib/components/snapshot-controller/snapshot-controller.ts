import { Construct } from 'constructs';
import { addSizing, type Placement, Release, type ReleaseOverrides, type RepositoryChart, Unit } from '../../addon';
import { recorded } from '../recorded';
import { addSnapshotMonitors } from './monitors';
import { SNAPSHOT_SIZING } from './sizing';

const NAME = 'snapshot-controller';

const CHART: RepositoryChart = { repository: 'https://piraeus.io/helm-charts', name: NAME, version: '5.2.0' };

const FACTS = recorded(CHART, {
  minKubernetes: '1.25',
  images: [
    {
      image: 'registry.k8s.io/sig-storage/snapshot-controller',
      repositoryKeys: ['controller.image.repository'],
    },
  ],
  pullSecretValues: (name) => ({ controller: { imagePullSecrets: [{ name }] } }),
});

/** The CSI snapshot controller and its CRDs, for a cluster whose storage driver brings none. */
export class SnapshotController extends Construct {
  constructor(scope: Construct, placement: Placement, overrides: ReleaseOverrides | undefined) {
    super(scope, NAME);
    addSizing(this, SNAPSHOT_SIZING);
    const namespace = 'kube-system';
    new Release(new Unit(this, NAME), NAME, {
      ...FACTS,
      namespace,
      chart: CHART,
      values: { controller: placement },
      overrides,
    });
    addSnapshotMonitors(this, NAME, namespace);
  }
}
