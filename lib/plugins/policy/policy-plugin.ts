import type { Construct } from 'constructs';
import { Addon, type AddonRules, chartVersionOf, resolvePlacement } from '../../addon';
import { kuratorNaming, overridesOf, wantsKuratorVersions } from '../../components/kurator/fleet-part';
import { KYVERNO_NAMESPACE } from '../../components/kyverno/chart';
import { Kyverno } from '../../components/kyverno/kyverno';
import { isOldKyverno } from '../../components/kyverno/old-chart';
import { PodSecurityPolicies } from '../../components/kyverno/pod-security';
import type { PolicyPart, PolicyPluginProps } from './props';

/** Kyverno with the Pod Security policies. On a cluster that has Kyverno already, it adds the policies alone. */
export class PolicyPlugin extends Addon {
  static readonly rules: AddonRules<PolicyPart, 'policy'> = {
    key: 'policy',
    schema: 'PolicyPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 110 },
    check({ kyverno }, report) {
      if (!kyverno) report.warn('installs nothing without kyverno', 'add kyverno: {}, or remove it');
    },
  };

  constructor(scope: Construct, id: string, props: PolicyPluginProps) {
    super(scope, id);
    this.assemble(PolicyPlugin.rules, props, ({ common, services }) => {
      const { kyverno } = props;
      if (!kyverno) return;
      const excludedNamespaces = kyverno.additionalExcludedNamespaces ?? [];
      // With engine settings, this plugin installs Kyverno a second time, which is reported as a duplicate unit.
      const guest = services.kyverno !== undefined && !kyverno.chart && !kyverno.extraArgs;
      const version =
        chartVersionOf(this, 'kyverno') ?? (guest ? services.kyverno?.chartVersion : kyverno.chart?.version);
      const old = version === undefined ? !guest && wantsKuratorVersions(props) : isOldKyverno(version);
      const naming = (component: string) => kuratorNaming(this, props, KYVERNO_NAMESPACE, component);
      if (!guest) {
        const placement = resolvePlacement(common);
        new Kyverno(this, {
          old,
          placement,
          excludedNamespaces,
          overrides: overridesOf(kyverno),
          naming: naming('kyverno'),
        });
      }
      if (!kyverno.podSecurity) return;
      new PodSecurityPolicies(this, {
        ...kyverno.podSecurity,
        old,
        guest,
        excludedNamespaces,
        naming: naming('kyverno-policies'),
        overrides: { chart: { repository: kyverno.chart?.repository, version } },
      });
    });
  }
}
