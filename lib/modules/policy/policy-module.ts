import type { Construct } from 'constructs';
import { Addon, type AddonRules, checkIngressKeys, isEnabled, resolvePlacement } from '../../addon';
import { Gatekeeper } from '../../components/gatekeeper/gatekeeper';
import { GatekeeperPolicyManager } from '../../components/gatekeeper-policy-manager/policy-manager';
import { KyvernoDefaultPolicies } from '../../components/kyverno/default-policies';
import { Kyverno } from '../../components/kyverno/kyverno';
import type { PolicyConfig, PolicyModuleProps } from './props';

/** Gatekeeper or Kyverno, with a default set of policies from which all that Flotilla installs is exempt. */
export class PolicyModule extends Addon {
  static readonly rules: AddonRules<PolicyConfig, 'policy'> = {
    key: 'policy',
    schema: 'PolicyModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 70 },
    check(config, report) {
      const { type } = config;
      if (type !== 'none' && !config[type]) {
        const action = type === 'kyverno' ? 'validationFailureAction' : 'enforcementAction';
        report.at(type).error(`is required when type is ${type}`, `add it, with ${action} and installDefaultPolicies`);
      }
      checkIngressKeys(config.overrides?.ingresses, ['gpm'], report.at('overrides', 'ingresses'));
    },
    offers: ({ type, kyverno }) => (type === 'kyverno' ? { kyverno: { chartVersion: kyverno?.chart?.version } } : {}),
  };

  constructor(scope: Construct, id: string, props: PolicyModuleProps) {
    super(scope, id);
    this.assemble(PolicyModule.rules, props, ({ common }) => {
      const { type, gatekeeper, kyverno } = props;
      const engine = type === 'none' ? undefined : props[type];
      const placement = resolvePlacement(engine?.overrides, props.overrides, common);
      const excludedNamespaces = engine?.additionalExcludedNamespaces ?? [];
      if (type === 'gatekeeper' && gatekeeper) {
        const enforcementAction = gatekeeper.installDefaultPolicies ? gatekeeper.enforcementAction : undefined;
        new Gatekeeper(this, { placement, overrides: gatekeeper, excludedNamespaces, enforcementAction });
        if (!isEnabled(gatekeeper.policyManager)) return;
        const ingress = props.overrides?.ingresses?.gpm;
        new GatekeeperPolicyManager(this, { placement, overrides: gatekeeper.policyManager, ingress });
      } else if (type === 'kyverno' && kyverno) {
        new Kyverno(this, { placement, overrides: kyverno, excludedNamespaces });
        if (!kyverno.installDefaultPolicies) return;
        const action = kyverno.validationFailureAction;
        new KyvernoDefaultPolicies(this, { action, overrides: kyverno.policies, excludedNamespaces });
      }
    });
  }
}
