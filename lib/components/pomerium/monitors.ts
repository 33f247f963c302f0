import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, podPanels, rateOf } from '../../addon';
import { POMERIUM_LABELS } from './objects';

function dashboardIn(namespace: string): Dashboard {
  // Other programs have an Envoy too.
  const envoy = (metric: string, more = ''): string => `envoy_${metric}{job="${namespace}/pomerium"${more}}`;
  const upstream = 'envoy_cluster_name';
  return {
    title: 'Sign-on: Pomerium',
    folder: 'Auth',
    panels: [
      { title: 'Requests by upstream', expr: rateOf(envoy('cluster_upstream_rq_total'), upstream), unit: 'reqps' },
      {
        title: 'Server errors by upstream',
        expr: rateOf(envoy('cluster_upstream_rq_xx', ',envoy_response_code_class="5"'), upstream),
        unit: 'reqps',
      },
      {
        title: 'Response time by upstream, 99th percentile',
        expr: `histogram_quantile(0.99, ${rateOf(envoy('cluster_upstream_rq_time_bucket'), `${upstream}, le`)}) / 1000`,
        unit: 's',
      },
      { title: 'Healthy addresses by upstream', expr: `min by (${upstream}) (${envoy('cluster_membership_healthy')})` },
      { title: 'Open connections', expr: `sum by (pod) (${envoy('http_downstream_cx_active')})` },
      {
        title: "Requests for Pomerium's own pages",
        expr: rateOf('pomerium_http_server_requests_total', 'host'),
        unit: 'reqps',
      },
      ...podPanels(namespace, 'pomerium-.+'),
    ],
  };
}

export function addPomeriumMonitors(scope: Construct, namespace: string): void {
  addMonitors(scope, 'pomerium', {
    namespace,
    dashboard: dashboardIn(namespace),
    scrapes: [{ name: 'pomerium', of: 'pods', labels: POMERIUM_LABELS, port: 'metrics' }],
  });
}
