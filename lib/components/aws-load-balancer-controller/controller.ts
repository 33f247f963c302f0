import { Construct } from 'constructs';
import { addSizing, allowTraffic, type Placement, podIdentityOf, Release, Unit } from '../../addon';
import { CERT_MANAGER } from '../cert-manager/chart';
import {
  AWS_CONTROLLER,
  AWS_CONTROLLER_CHART,
  AWS_CONTROLLER_NAMESPACE,
  awsControllerFacts,
  awsControllerTraffic,
} from './chart';
import { addAwsControllerMonitors } from './monitors';
import type { AwsLoadBalancerConfig } from './props';
import { AWS_CONTROLLER_SIZING } from './sizing';

export interface AwsControllerOptions {
  readonly config: AwsLoadBalancerConfig;
  readonly clusterName: string;
  readonly placement: Placement;
}

/** Its webhooks refuse every new Service and Ingress while it starts, and nearly every chart has a Service. */
const ADMITS = ['/Service', 'networking.k8s.io/Ingress', 'helm.toolkit.fluxcd.io/HelmRelease'];

export class AwsLoadBalancerController extends Construct {
  constructor(scope: Construct, { config, clusterName, placement }: AwsControllerOptions) {
    super(scope, AWS_CONTROLLER);
    addSizing(this, AWS_CONTROLLER_SIZING);
    const withCertManager = CERT_MANAGER.use(this) !== undefined;
    const annotations = podIdentityOf(config.credentials)?.annotations;
    // Only the controller deletes its load balancers. Removed with their Services, it would leave them serving.
    const unit = new Unit(this, AWS_CONTROLLER, { providesAddresses: true, admits: ADMITS, keep: true });
    new Release(unit, AWS_CONTROLLER, {
      ...awsControllerFacts(withCertManager),
      namespace: AWS_CONTROLLER_NAMESPACE,
      chart: AWS_CONTROLLER_CHART,
      values: {
        clusterName,
        region: config.region,
        vpcId: config.vpcId,
        serviceAccount: annotations && { annotations },
        ...placement,
        // By default each upgrade draws a new authority, and the webhooks fail until the pods have the new certificate.
        ...(withCertManager ? { enableCertManager: true } : { keepTLSSecret: true }),
      },
      guarded: { clusterName: 'the controller no longer finds the load balancers that it made, and makes new ones' },
      overrides: config,
    });
    allowTraffic(this, awsControllerTraffic);
    addAwsControllerMonitors(this);
  }
}
