import { Construct } from 'constructs';
import { addSizing, Release, type ReleaseOverrides, type RepositoryChart, Unit } from '../../addon';
import { EKS_NAMESPACE } from '../eks';
import { recorded } from '../recorded';

const NAME = 'aws-node-termination-handler';

const CHART: RepositoryChart = { repository: 'oci://public.ecr.aws/aws-ec2/helm', name: NAME, version: '0.27.6' };

const FACTS = recorded(CHART, {
  images: [{ image: `public.ecr.aws/aws-ec2/${NAME}`, repositoryKeys: ['image.repository'] }],
  pullSecretValues: (name) => ({ image: { pullSecrets: [{ name }] } }),
});

/** Drains each node that AWS is about to take away. It runs on every node, and needs no role. */
export class NodeTerminationHandler extends Construct {
  constructor(scope: Construct, overrides: ReleaseOverrides | undefined) {
    super(scope, NAME);
    addSizing(this, { requests: { resources: ['50m', '64Mi'] } });
    new Release(new Unit(this, NAME), NAME, {
      ...FACTS,
      namespace: EKS_NAMESPACE,
      chart: CHART,
      values: {
        enableRebalanceMonitoring: true,
        enableScheduledEventDraining: false,
        // In place of its metrics, which it would serve to anyone on every address of the node.
        emitKubernetesEvents: true,
      },
      overrides,
    });
  }
}
