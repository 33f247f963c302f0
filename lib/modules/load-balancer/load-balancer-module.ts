import type { Construct } from 'constructs';
import { Addon, type AddonRules, LOAD_BALANCER, resolvePlacement } from '../../addon';
import { AwsLoadBalancerController } from '../../components/aws-load-balancer-controller/controller';
import { checkMetalLb } from '../../components/metallb/checks';
import { MetalLb } from '../../components/metallb/metallb';
import type { LoadBalancerConfig, LoadBalancerModuleProps } from './props';

/** MetalLB with its pools, or AWS's load balancer controller. */
export class LoadBalancerModule extends Addon {
  static readonly rules: AddonRules<LoadBalancerConfig, 'loadBalancer'> = {
    key: 'loadBalancer',
    schema: 'LoadBalancerModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 14 },
    check({ type, metallb }, report) {
      if (type !== 'metallb') return;
      if (metallb) checkMetalLb(metallb, report.at('metallb'));
      else report.at('metallb').error('is required for the type metallb', 'add it, with pools');
    },
    offers: ({ type }) => (type === 'none' ? {} : LOAD_BALANCER.offer({ type })),
  };

  constructor(scope: Construct, id: string, props: LoadBalancerModuleProps) {
    super(scope, id);
    this.assemble(LoadBalancerModule.rules, props, ({ cluster, common, report }) => {
      const { type, metallb, aws = {}, overrides } = props;
      if (type === 'metallb' && metallb) {
        const placement = resolvePlacement(metallb.overrides, overrides, common);
        new MetalLb(this, { config: metallb, placement, report: report.at('metallb') });
      } else if (type === 'aws') {
        const { clusterName = cluster } = aws;
        const placement = resolvePlacement(aws.overrides, overrides, common);
        if (clusterName) new AwsLoadBalancerController(this, { config: aws, clusterName, placement });
        else report.at('aws', 'clusterName').error('is required outside FleetApp, where a cluster has no name');
      }
    });
  }
}
