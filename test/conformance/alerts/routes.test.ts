import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ALL_RECEIVERS } from '../../support/alerting';
import { withModules } from '../../support/observability';
import { chartsOf, needs, render, tempFolder } from '../support';

const alertmanager = {
  slackWebhookUrl: { name: 'slack' },
  deadManSwitchWebhookUrl: { name: 'heartbeat' },
  routes: ALL_RECEIVERS,
};
const cluster = withModules({ monitoring: { type: 'prometheus', alertmanager } });
const { config } = cluster.valuesOf('kube-prometheus-stack').alertmanager;

const fileWith = (text: string) => join(tempFolder([['file', text]]), 'file');
function amtool(...args: string[]): string {
  const { status, stdout, stderr } = spawnSync('amtool', args, { encoding: 'utf8' });
  return (status === 0 ? stdout : stderr).trim();
}

/** Debian's amtool is 0.25, and a webhook's `url_file` came in 0.26. */
const configFile = () => fileWith(JSON.stringify(config).replace(/"url_file":"/g, '"url":"http://127.0.0.1'));

needs({ programs: ['amtool'] }).describe('Alertmanager', () => {
  test('accepts our config', () => {
    expect(amtool('check-config', configFile())).toMatch(/SUCCESS.*5 receivers/s);
  });

  test.each([
    ['Watchdog none', 'deadmanswitch'],
    ['VeleroBackupFailed warning kube-system', 'slack'],
    ['FluentdOutputFailing warning monitoring', 'slack'],
    ['CertificateNotReady warning blog', 'slack'],
    ['FluxNotReady warning blog', 'slack'],
    ['KubeNodeNotReady warning', 'slack'],
    ['ControlPlaneComponentDown critical', 'route-on-call,slack'],
    ['TargetDown warning blog', 'null'],
    ['CPUThrottlingHigh info monitoring', 'null'],
    ['KubePodCrashLooping warning shop', 'route-shop'],
    ['KubePodCrashLooping warning shopping', 'null'],
    ['KubePersistentVolumeFillingUp critical checkout', 'route-on-call,route-shop'],
  ])('sends %s to %s', (alert, receivers) => {
    const labels = alert.split(' ').map((value, index) => `${['alertname', 'severity', 'namespace'][index]}=${value}`);
    expect(amtool('config', 'routes', 'test', `--config.file=${configFile()}`, ...labels)).toBe(receivers);
  });

  test.each(['description', 'summary', 'message'])("fills in the text for Slack from an alert's %s", (annotation) => {
    const { text } = config.receivers.at(-1).slack_configs[0];
    const alerts = [{ labels: { severity: 'warning' }, annotations: { [annotation]: 'It is down.' } }];
    const args = [`--template.glob=${fileWith('')}`, `--template.data=${fileWith(JSON.stringify({ alerts }))}`];
    expect(amtool('template', 'render', `--template.text=${text}`, ...args)).toBe('warning: It is down.');
  });
});

needs({ charts: chartsOf(cluster) }).test('the chart passes the routes and receivers on as they are', async () => {
  const secret = (await render(cluster)).find('Secret', 'alertmanager-kube-prometheus-stack-alertmanager');
  expect(parse(Buffer.from(secret.data['alertmanager.yaml'], 'base64').toString())).toMatchObject(config);
});
