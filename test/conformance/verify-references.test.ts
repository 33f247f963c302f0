import { Release, Unit } from '../../lib';
import { requireSecret } from '../../lib/kernel/secrets/secrets';
import { synthCluster, synthConstruct } from '../../lib/testing';
import { chart, expectFindings, install, object, shop } from './fixtures/shop';
import { needs } from './support';

const withHelm = needs({ programs: ['helm', 'kustomize'] });

function ingress(name: string, port: object, spec = {}) {
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: { name, port } } }];
  return object('networking.k8s.io/v1', 'Ingress', 'front', { spec: { rules: [{ http: { paths } }], ...spec } });
}

withHelm.describe('verify: Services', () => {
  const dataSource = (url: string) => object('v1', 'ConfigMap', 'datasources', { data: { 'a.yaml': `url: ${url}` } });
  const output = (spec: object) => object('logging.banzaicloud.io/v1beta1', 'Output', 'logs', { spec });
  const beside = (user: object) => shop({}, [user], { apis: ['logging.banzaicloud.io'] });

  test.each([
    ['an Ingress, by number', ingress('shop', { number: 80 })],
    ['an Ingress, by name', ingress('shop', { name: 'http' })],
    ['a data source', dataSource('http://shop.shop.svc.cluster.local')],
    ['an output', output({ opensearch: { host: 'shop.shop.svc', port: 80 } })],
    ['a URL with its port beside it', output({ http: { url: 'https://shop.shop.svc', port: 80 } })],
    ['a host outside the cluster', output({ loki: { url: 'https://logs.example.com:3100' } })],
  ])('%s passes', (_, user) => expectFindings(beside(user)));

  test.each([
    [
      'an Ingress',
      ingress('shops', { number: 80 }),
      /^error: .*nothing makes Service shop\/shops.*did you mean "shop"/s,
    ],
    ["an Ingress's port", ingress('shop', { number: 8080 }), /^error: .*has no port 8080.*use one of: 80, http/s],
    ["an Ingress's port name", ingress('shop', { name: 'web' }), /^error: .*has no port web/],
    ['a data source', dataSource('http://loki:3100'), /^error: .*nothing makes Service shop\/loki/],
    ["a data source's port", dataSource('http://shop.shop:3100'), /^error: .*has no port 3100/],
    ["a scheme's port", dataSource('https://shop.shop.svc'), /^error: .*has no port 443/],
    ['an output', output({ loki: { url: 'http://loki.shop.svc:3100' } }), /^error: .*spec\.loki\.url: nothing makes/],
    ["an output's port", output({ opensearch: { host: 'shop.shop.svc', port: 9200 } }), /^error: .*no port 9200/],
    ['another namespace', output({ loki: { url: 'http://loki.theirs.svc' } }), /^warning: .*outside the tree/],
  ])('a fault in %s is reported', (_, user, pattern) => expectFindings(beside(user), pattern));

  test('a Service that an operator makes is held to its declared ports', async () => {
    const cluster = (number: number) =>
      synthConstruct((scope) => {
        const unit = install(scope, 'shop').add(ingress('later', { number }));
        unit.makesAtRunTime({ kind: 'Service', namespace: 'shop', name: 'later', ports: [9090] });
      });
    await expectFindings(cluster(9090));
    await expectFindings(cluster(80), /has no port 80/);
  });
});

withHelm.describe('verify: Secrets', () => {
  const values = { existingSecret: 'login' };
  const listed = (namespace: string, keys: string[]) =>
    synthConstruct((scope) => {
      const unit = install(scope, 'shop', { values });
      requireSecret(unit, { namespace, name: 'login', keys, description: 'The login', from: 'user' });
    });

  test('one that is neither made nor listed is reported', () =>
    expectFindings(shop({ values }), /^error: .*Deployment shop\/shop.*Secret shop\/login is neither made nor listed/));

  test('one that several objects of a unit miss is reported once', () => {
    const account = (name: string) => object('v1', 'ServiceAccount', name, { imagePullSecrets: [{ name: 'pull' }] });
    return expectFindings(shop({}, [account('a'), account('b')]), /Secret shop\/pull is neither/);
  });

  test('one that is listed as required passes', () => expectFindings(listed('shop', ['password'])));

  test('one that is listed for another namespace is reported', () =>
    expectFindings(listed('default', ['password']), /Secret shop\/login is neither/));

  test('one that is listed with other keys is reported', () =>
    expectFindings(listed('shop', ['pass']), /^error: .*has no key password.*use one of: pass/s));

  test("a HelmRelease's valuesFrom is a use, unless it is optional", async () => {
    const from = (optional: boolean) => shop({ spec: { valuesFrom: [{ kind: 'Secret', name: 'more', optional }] } });
    await expectFindings(from(false), /valuesFrom\[0\]: Secret shop\/more is neither/);
    await expectFindings(from(true));
  });

  test("an Ingress's certificate is a use, and a Certificate makes it", async () => {
    const secured = ingress('shop', { number: 80 }, { tls: [{ secretName: 'front-tls' }] });
    const certificate = object('cert-manager.io/v1', 'Certificate', 'front', { spec: { secretName: 'front-tls' } });
    await expectFindings(shop({}, [secured]), /Secret shop\/front-tls is neither/);
    await expectFindings(shop({}, [secured, certificate], { apis: ['cert-manager.io'] }));
  });
});

withHelm.describe('verify: order', () => {
  const widget = object('example.com/v1', 'Widget', 'one');
  const withWidgets = (user: any, dependsOn: string[], props = {}) =>
    synthConstruct((scope) => {
      install(scope, 'widgets', props);
      new Unit(scope, 'extras', { dependsOn }).add(user);
    });

  test('a kind after the unit that provides it passes', () => expectFindings(withWidgets(widget, ['widgets'])));

  test('a kind in a unit that does not wait is reported', () =>
    expectFindings(withWidgets(widget, []), /^error: .*used before unit widgets.*make unit extras wait for widgets/s));

  test('a kind beside the release that brings it is reported', () =>
    expectFindings(
      synthConstruct((scope) => install(scope, 'widgets').add(widget)),
      /^error: .*used before unit widgets.*move it to a later unit/s,
    ));

  test('a kind that a chart renders counts', () =>
    expectFindings(
      synthConstruct((scope) => {
        install(scope, 'widgets');
        install(scope, 'shop', { values: { widget: true } });
      }),
      /^error: units\/shop: Widget shop\/shop \(of release shop\).*used before unit widgets/,
    ));

  test('a version that the CRD does not serve is reported', () =>
    expectFindings(withWidgets({ ...widget, apiVersion: 'example.com/v2' }, ['widgets']), /serves Widget as v1, not/));

  test("a claim to a group does not excuse a kind that the chart's CRDs lack", () =>
    expectFindings(
      withWidgets({ ...widget, kind: 'Gadget' }, [], { provides: ['example.com'] }),
      /nothing in the tree provides its kind, example\.com\/Gadget/,
    ));

  test('a kind from nowhere warns, unless the cluster declares it', async () => {
    await expectFindings(shop({}, [widget]), /^warning: .*nothing in the tree provides its kind/);
    await expectFindings(shop({}, [widget], { apis: ['example.com'] }));
  });

  test('a namespace that comes too late is reported, and one from nowhere warns', async () => {
    const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'team' } };
    const cluster = (...made: any[]) =>
      synthConstruct((scope) => {
        install(scope, 'shop', { values: { sessions: { enabled: true, namespace: 'team' } } });
        if (made.length > 0) new Unit(scope, 'teams', { dependsOn: ['shop'] }).add(...made);
      });
    await expectFindings(cluster(namespace), /^error: .*team\/shop-cache.*its namespace is used before unit teams/);
    await expectFindings(cluster(), /^warning: .*nothing in the tree makes its namespace/);
  });

  test('a release that waits for one that is not there is reported', () =>
    expectFindings(
      shop({ spec: { dependsOn: [{ name: 'gone' }] } }),
      /^error: .*shop\/gone, which is not in the tree/,
    ));
});

withHelm.describe('verify: owners', () => {
  test('a manifest that a chart renders too is reported', () =>
    expectFindings(
      shop({}, [object('v1', 'Service', 'shop')]),
      /^error: .*Service shop\/shop.*two owners: unit extras and release shop/,
    ));

  const besideWidgets = (name: string, props = {}) =>
    synthCluster({}, (scope) => {
      install(scope, 'widgets', props);
      new Release(new Unit(scope, 'again'), 'again', { namespace: 'other', chart: chart(name), ...props });
    });

  test('two releases that template one CRD are reported', () =>
    expectFindings(
      besideWidgets('widgets', { values: { gadgets: true } }),
      /^error: .*gadgets\.example\.com.*two owners: release \w+ and release \w+/,
    ));

  test('two crds/ folders that differ on one CRD are reported', () =>
    expectFindings(
      besideWidgets('other-widgets'),
      /^error: .*widgets\.example\.com.*two owners: release \w+ and release \w+/,
    ));

  test('two crds/ folders with the same CRD pass', () => expectFindings(besideWidgets('widgets')));

  test('one name in two namespaces passes', () =>
    expectFindings(
      synthCluster({}, (scope) => {
        install(scope, 'shop');
        new Release(new Unit(scope, 'again'), 'shop', { namespace: 'other', chart: chart('shop') });
      }),
    ));
});
