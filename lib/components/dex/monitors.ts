import type { Construct } from 'constructs';
import { addMonitors, type Dashboard, named, podPanels, rateOf } from '../../addon';
import { DEX_NAMESPACE } from './chart';

/** Its metrics have no prefix, so only the job tells them from other programs'. */
const JOB = `job="${DEX_NAMESPACE}/dex"`;

const DASHBOARD: Dashboard = {
  title: 'Sign-on: Dex',
  folder: 'Auth',
  panels: [
    { title: 'Requests', expr: rateOf(`http_requests_total{${JOB}}`, 'handler'), unit: 'reqps' },
    { title: 'Refused', expr: rateOf(`http_requests_total{${JOB},code=~"4.."}`, 'handler, code'), unit: 'reqps' },
    { title: 'Server errors', expr: rateOf(`http_requests_total{${JOB},code=~"5.."}`, 'handler, code'), unit: 'reqps' },
    {
      title: 'Response time, 99th percentile',
      expr: `histogram_quantile(0.99, ${rateOf(`request_duration_seconds_bucket{${JOB}}`, 'handler, le')})`,
      unit: 's',
    },
    ...podPanels(DEX_NAMESPACE, 'dex-.+'),
  ],
};

export function addDexMonitors(scope: Construct): void {
  addMonitors(scope, 'dex', {
    namespace: DEX_NAMESPACE,
    dashboard: DASHBOARD,
    scrapes: [{ name: 'dex', of: 'pods', labels: named('dex'), port: 'telemetry' }],
  });
}
