import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  chartVersionOf,
  dashboardMetadata,
  deepMerge,
  environmentOf,
  exemptNamespaces,
  type Placement,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { isPinned } from '../kurator/fleet-part';
import { withoutDashboards } from '../recorded';
import { KYVERNO_CHART, KYVERNO_FACTS, KYVERNO_NAMESPACE, kyvernoTraffic } from './chart';
import { addKyvernoMonitors, kyvernoDashboardValues } from './monitors';
import { OLD_KYVERNO_CHART, oldKyverno } from './old-chart';
import { kyvernoSizing } from './sizing';
import { exemptionValues, kyvernoValues } from './values';

export interface KyvernoOptions {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  /** Beside the namespaces of all that we install. */
  readonly excludedNamespaces: readonly string[];
  /** Whether the chart is from before 3.3. */
  readonly old?: boolean;
  readonly naming?: { readonly releaseName?: string };
}

/** The Kyverno engine, with no policy. */
export class Kyverno extends Construct {
  constructor(scope: Construct, { placement, overrides, excludedNamespaces, old, naming }: KyvernoOptions) {
    super(scope, 'kyverno');
    addSizing(this, kyvernoSizing(old ?? false));
    const namespace = KYVERNO_NAMESPACE;
    const dashboards = dashboardMetadata(this, 'Policy');
    const line = old
      ? oldKyverno(this, placement, isPinned(this, OLD_KYVERNO_CHART, overrides))
      : {
          ...(dashboards ? KYVERNO_FACTS : withoutDashboards(KYVERNO_FACTS)),
          chart: KYVERNO_CHART,
          values: deepMerge(kyvernoValues(placement), dashboards && kyvernoDashboardValues(dashboards)),
        };
    new Release(new Unit(this, 'kyverno', { admits: ['*'] }), 'kyverno', {
      ...line,
      ...naming,
      namespace,
      overrides,
      final: (cluster) => ({ values: exemptionValues(exemptNamespaces(this, cluster, excludedNamespaces), old) }),
    });
    allowTraffic(this, kyvernoTraffic);
    const version = chartVersionOf(this, line.chart.name) ?? overrides?.chart?.version;
    // Kyverno's chart has stayed at major 3 through changes of its values.
    if (version?.startsWith('3.') && !version.startsWith(line.chart.version?.slice(0, 4) ?? '')) {
      environmentOf(this).report.warn(
        `our values for chart kyverno were checked against version ${line.chart.version}, not ${version}`,
        'run flotilla verify to see whether they still take effect',
      );
    }
    addKyvernoMonitors(this);
  }
}
