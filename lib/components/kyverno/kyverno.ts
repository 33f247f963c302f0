import { Construct } from 'constructs';
import type { ReleaseOverrides } from '../../core/chart-facts';
import { type Dashboard, rateOf, slowestOf } from '../../core/dashboards';
import { environmentOf } from '../../core/environment';
import { isPinned } from '../../core/fleet-part';
import { addMonitors } from '../../core/monitors';
import { exemptNamespaces } from '../../core/namespaces';
import { allowTraffic } from '../../core/network-policies';
import type { Placement } from '../../core/placement';
import { Release } from '../../core/release';
import { Unit } from '../../core/unit';
import { KYVERNO_CHART, KYVERNO_FACTS, KYVERNO_NAMESPACE, kyvernoTraffic, POLICIES_CHART } from './chart';
import { OLD_KYVERNO_CHART, oldKyverno } from './old-chart';
import { CHART_POLICIES, ownPolicies } from './policies';
import { kyvernoValues, policiesValues } from './values';

export interface KyvernoOptions {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  /** Beside the namespaces of all that we install. */
  readonly excludedNamespaces: readonly string[];
  /** Whether the chart is from before 3.3. */
  readonly old?: boolean;
  readonly naming?: { readonly releaseName?: string };
}

const DASHBOARD: Dashboard = {
  title: 'Policy: Kyverno',
  panels: [
    { title: 'Failed rules a second', expr: rateOf('kyverno_policy_results_total{rule_result="fail"}', 'policy_name') },
    {
      title: 'Admission time, 99th percentile',
      expr: slowestOf('kyverno_admission_review_duration_seconds', 'pod'),
      unit: 's',
    },
  ],
};

/** The Kyverno engine, with no policy. */
export class Kyverno extends Construct {
  constructor(scope: Construct, { placement, overrides, excludedNamespaces, old, naming }: KyvernoOptions) {
    super(scope, 'kyverno');
    const namespace = KYVERNO_NAMESPACE;
    const exempt = exemptNamespaces(this, excludedNamespaces);
    const line = old
      ? oldKyverno(this, placement, exempt, isPinned(OLD_KYVERNO_CHART, overrides))
      : { ...KYVERNO_FACTS, chart: KYVERNO_CHART, values: kyvernoValues(placement, exempt) };
    new Release(new Unit(this, 'kyverno', { admits: ['*'] }), 'kyverno', { ...line, ...naming, namespace, overrides });
    allowTraffic(this, kyvernoTraffic);
    const version = overrides?.chart?.version;
    // Kyverno's chart has stayed at major 3 through changes of its values.
    if (version?.startsWith('3.') && !version.startsWith(line.chart.version?.slice(0, 4) ?? '')) {
      environmentOf(this).report.warn(
        `our values for chart kyverno were checked against version ${line.chart.version}, not ${version}`,
        'run flotilla verify to see whether they still take effect',
      );
    }
    const labels = { 'app.kubernetes.io/part-of': 'kyverno' };
    addMonitors(this, 'kyverno', {
      namespace,
      dashboard: DASHBOARD,
      scrapes: [{ name: 'kyverno', of: 'services', labels, port: 'metrics-port' }],
    });
  }
}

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
