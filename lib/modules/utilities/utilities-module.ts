import type { Construct } from 'constructs';
import { Addon, type AddonRules, checkIngressKeys, resolvePlacement } from '../../addon';
import { Headlamp } from '../../components/headlamp/headlamp';
import type { UtilitiesConfig, UtilitiesModuleProps } from './props';

/** Headlamp, a web UI for Kubernetes. */
export class UtilitiesModule extends Addon {
  static readonly rules: AddonRules<UtilitiesConfig, 'utilities'> = {
    key: 'utilities',
    schema: 'UtilitiesModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 85 },
    check({ headlamp: { type, oidcGroup, clusterRole }, overrides }, report) {
      checkIngressKeys(overrides?.ingresses, ['headlamp'], report.at('overrides', 'ingresses'));
      if (type !== 'sso') return;
      if (!oidcGroup) report.at('headlamp', 'oidcGroup').error('is required when type is sso', 'name who may read');
      if (clusterRole) report.at('headlamp', 'clusterRole').warn('has no effect when type is sso', 'remove it');
    },
  };

  constructor(scope: Construct, id: string, props: UtilitiesModuleProps) {
    super(scope, id);
    this.assemble(UtilitiesModule.rules, props, ({ common, services, report }) => {
      const { headlamp, overrides } = props;
      if (headlamp.type === 'none') return;
      if (headlamp.type === 'sso' && services.auth?.type !== 'sso') {
        report
          .at('headlamp', 'type')
          .error('is sso, but the cluster has no single sign-on', 'set auth.provider.type to sso, or use token-auth');
      }
      new Headlamp(this, {
        config: headlamp,
        placement: resolvePlacement(headlamp.overrides, overrides, common),
        ingress: overrides?.ingresses?.headlamp,
      });
    });
  }
}
