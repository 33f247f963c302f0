import { synthCluster } from '../../lib/testing';
import { ALL_RECEIVERS, rulesIn } from '../support/alerting';
import { withModules } from '../support/observability';

const withRoutes = (routes: object, more = {}) =>
  withModules({ monitoring: { type: 'prometheus', alertmanager: { routes, ...more } } });

describe('routes', () => {
  test('keep credentials out of the tree, and read each from a mounted Secret', () => {
    const cluster = withRoutes(ALL_RECEIVERS, { installDefaultRules: false });
    const { config, alertmanagerSpec } = cluster.valuesOf('kube-prometheus-stack').alertmanager;
    expect(cluster.treeText).not.toMatch(/hooks\.example\.com|pagerduty-0123456789/);
    expect(cluster.literal('alerts-on-call-pagerduty', 'key')).toBe('pagerduty-0123456789');
    const files = [...JSON.stringify(config).matchAll(/secrets\/([^"]+)"/g)].map(([, file]) => file).sort();
    expect(files).toEqual([
      'alerts-on-call-pagerduty/key',
      'alerts-shop-email/password',
      'alerts-shop-slack/url',
      'alerts-shop-webhook/url',
      'own/genie',
    ]);
    const secrets = files.map((file) => file.split('/')[0]);
    expect([...alertmanagerSpec.secrets].sort()).toEqual(secrets);
    expect(cluster.secretNames).toEqual(expect.arrayContaining(secrets.map((name) => `monitoring/${name}`)));
  });

  const { email } = ALL_RECEIVERS.shop;
  test.each([
    [{ a: {} }, 'routes.a: has no receiver'],
    [{ 'On call': { slack: {} } }, 'cannot be part of the name of a Secret'],
    [{ a: { slack: {}, severities: [] } }, 'severities: is empty'],
    [{ a: { slack: {}, namespaces: ['team-.*'] } }, 'is not the name of a namespace'],
    [{ a: { email: { ...email, smarthost: 'smtp.example.com' } } }, 'smarthost: must be a host and a port'],
    [{ a: { email: { ...email, to: '{{ .Receiver }}@example.com' } } }, 'to: must be an email address'],
    [{ a: { email: { ...email, username: undefined, password: { name: 'smtp' } } } }, 'password: has no username'],
  ])('refuse %j', (routes, message) => {
    expect(() => withRoutes(routes)).toThrow(message);
  });
});

test('a backup is overdue after a day only if its schedule runs daily', () => {
  const overdue = (schedules: object) => {
    const modules = { dr: { type: 'on-premises', velero: { schedules } } } as const;
    const rules = rulesIn(synthCluster({ modules, services: { metrics: {} } }).objects);
    return rules.find(({ alert }) => alert === 'VeleroNoRecentBackup')?.expr.match(/schedule=~"(.*)"/)[1];
  };
  expect(overdue({})).toBe('manifests|full');
  expect(overdue({ definitions: { full: { schedule: '0 1 * * 0' } } })).toBe('manifests');
  expect(overdue({ install: false })).toBeUndefined();
});

test("Grafana files a dashboard by its ConfigMap's annotation", () => {
  const cluster = withModules({ monitoring: { type: 'prometheus' }, logging: { type: 'loki' } });
  const { folderAnnotation, provider } = cluster.valuesOf('kube-prometheus-stack').grafana.sidecar.dashboards;
  expect([folderAnnotation, provider]).toEqual(['grafana-folder', { foldersFromFilesStructure: true }]);
  expect(cluster.object('ConfigMap', 'flotilla-loki-dashboard').metadata.annotations[folderAnnotation]).toBe('Logging');
});
