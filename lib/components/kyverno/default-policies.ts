import { Construct } from 'constructs';
import { type BuiltCluster, exemptNamespaces, Release, Unit } from '../../addon';
import { KYVERNO_NAMESPACE, POLICIES_CHART } from './chart';
import type { KyvernoOptions } from './kyverno';
import { CHART_POLICIES, exemption, ownPolicies } from './policies';
import { policiesValues } from './values';

export interface DefaultPoliciesOptions extends Pick<KyvernoOptions, 'overrides' | 'excludedNamespaces'> {
  readonly action: 'Audit' | 'Enforce';
}

/** KFD's default set of Kyverno policies. */
export class KyvernoDefaultPolicies extends Construct {
  constructor(scope: Construct, { action, overrides, excludedNamespaces }: DefaultPoliciesOptions) {
    super(scope, 'kyverno-policies');
    const exempt = (cluster: BuiltCluster): string[] => exemptNamespaces(this, cluster, excludedNamespaces);
    const unit = new Unit(this, 'kyverno-policies', { admits: ['*'] });
    for (const policy of ownPolicies(action)) unit.addFinal(policy, (cluster) => exemption(exempt(cluster)));
    new Release(unit, 'kyverno-policies', {
      namespace: KYVERNO_NAMESPACE,
      chart: POLICIES_CHART,
      needs: ['policies.kyverno.io'],
      renders: { ValidatingPolicy: CHART_POLICIES },
      final: (cluster) => ({ values: policiesValues(CHART_POLICIES, action, exempt(cluster)) }),
      overrides,
    });
  }
}
