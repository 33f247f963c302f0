import { Construct } from 'constructs';
import type { ReleaseOverrides } from '../../core/chart-facts';
import type { Dashboard } from '../../core/dashboards';
import { type Alert, addMonitors } from '../../core/monitors';
import { allowTraffic } from '../../core/network-policies';
import type { Placement } from '../../core/placement';
import { Release } from '../../core/release';
import { Unit } from '../../core/unit';
import { CERT_MANAGER_CHART, CERT_MANAGER_FACTS, CERT_MANAGER_NAMESPACE, certManagerTraffic } from './chart';
import { type AcmeIssuer, addClusterIssuer } from './cluster-issuer';
import { certManagerValues } from './values';

export interface CertManagerOptions {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  readonly issuer?: AcmeIssuer;
}

const ALERTS: readonly Alert[] = [
  {
    name: 'CertificateNotReady',
    expr: 'certmanager_certificate_ready_status{condition="True"} == 0',
    for: '1h',
    severity: 'warning',
    summary: 'Certificate {{ $labels.exported_namespace }}/{{ $labels.name }} has not been issued for an hour.',
  },
];

const DASHBOARD: Dashboard = {
  title: 'Certificates',
  panels: [
    {
      title: 'Time left',
      expr: 'min by (exported_namespace, name) (certmanager_certificate_expiration_timestamp_seconds > 0) - time()',
      unit: 's',
    },
    {
      title: 'Ready',
      expr: 'min by (exported_namespace, name) (certmanager_certificate_ready_status{condition="True"})',
    },
  ],
};

export class CertManager extends Construct {
  constructor(scope: Construct, { placement, overrides, issuer }: CertManagerOptions) {
    super(scope, 'cert-manager');
    const namespace = CERT_MANAGER_NAMESPACE;
    new Release(new Unit(this, 'cert-manager'), 'cert-manager', {
      ...CERT_MANAGER_FACTS,
      namespace,
      chart: CERT_MANAGER_CHART,
      values: certManagerValues(placement, issuer?.solvers !== undefined),
      overrides,
    });
    allowTraffic(this, certManagerTraffic);
    if (issuer) addClusterIssuer(this, issuer, placement);
    const labels = { 'app.kubernetes.io/instance': 'cert-manager' };
    addMonitors(this, 'cert-manager', {
      namespace,
      dashboard: DASHBOARD,
      scrapes: [{ name: 'cert-manager', of: 'pods', labels, port: 'http-metrics' }],
      alerts: ALERTS,
    });
  }
}
