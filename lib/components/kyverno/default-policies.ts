import { Construct } from 'constructs';
import { exemptNamespaces, Release, Unit } from '../../addon';
import { KYVERNO_NAMESPACE, POLICIES_CHART } from './chart';
import type { KyvernoOptions } from './kyverno';
import { CHART_POLICIES, ownPolicies } from './policies';
import { policiesValues } from './values';

export interface DefaultPoliciesOptions extends Pick<KyvernoOptions, 'overrides' | 'excludedNamespaces'> {
  readonly action: 'Audit' | 'Enforce';
}

/** KFD's default set of Kyverno policies. */
export class KyvernoDefaultPolicies extends Construct {
  constructor(scope: Construct, { action, overrides, excludedNamespaces }: DefaultPoliciesOptions) {
    super(scope, 'kyverno-policies');
    const exempt = exemptNamespaces(this, excludedNamespaces);
    const unit = new Unit(this, 'kyverno-policies', { admits: ['*'] }).add(...ownPolicies(action, exempt));
    new Release(unit, 'kyverno-policies', {
      namespace: KYVERNO_NAMESPACE,
      chart: POLICIES_CHART,
      needs: ['policies.kyverno.io'],
      renders: { ValidatingPolicy: CHART_POLICIES },
      values: policiesValues(CHART_POLICIES, action, exempt),
      overrides,
    });
  }
}
