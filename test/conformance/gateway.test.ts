import { ClusterChart } from '../../lib';
import { clusterDirectories, readClusterTree } from '../../lib/review/tree';
import { checkCluster } from '../../lib/review/verify';
import { synthApp, synthCluster } from '../../lib/testing';
import { ingress, sso } from '../support/edge';
import { gatewayOnly, METALLB, ownObjects, ownRoute, STORES, ZONES } from '../support/platform';
import { chartsOf, conforms, needs, render, verifyFindings } from './support';
import { translate } from './support/egctl';
import { renderer, writeTree } from './support/render';
import { scrapedBy } from './support/scrapes';

const monitoring = { type: 'prometheus' } as const;
const BASIC: any = { ingress: gatewayOnly({ hosts: ['shop.example.com'] }) };
const SSO: any = {
  loadBalancer: METALLB,
  dns: { zones: { public: ZONES.aws } },
  ingress: gatewayOnly({
    type: 'dual',
    tls: { provider: 'wildcard' },
    service: { type: 'LoadBalancer', proxyProtocol: true, loadBalancerSourceRanges: ['10.0.0.0/8'] },
  }),
  auth: sso(),
};
const MOVING: any = {
  ingress: ingress({
    gateway: { type: 'single', tls: { provider: 'secret' } },
    infrastructureIngressController: 'gateway',
  }),
};

conforms('a Gateway with basic auth', { modules: BASIC });
conforms('a pair of Gateways with SSO', { modules: SSO }, { perNode: ['metallb-speaker'] });
conforms('a Gateway beside HAProxy', { modules: MOVING }, { install: false });

for (const delivery of ['argo-cd', 'rancher-fleet'] as const) {
  for (const loadBalancer of [METALLB, { type: 'aws' }]) {
    const modules = { ...SSO, loadBalancer, externalSecrets: { stores: STORES } };
    const [cluster] = synthApp((app) => new ClusterChart(app, 'prod', { modules }), {
      delivery,
      gitUrl: 'https://git.example.com/fleet',
    });
    needs({ charts: chartsOf(cluster) }).test(
      `verify is clean under ${delivery}, with ${loadBalancer.type}`,
      async () => {
        const [tree] = clusterDirectories(writeTree(cluster)).map((folder) => readClusterTree(folder));
        expect(await checkCluster(await renderer.render(tree), renderer)).toEqual([]);
      },
    );
  }
}

describe.each([
  ['basic auth', BASIC, ['gateway']],
  ['SSO', SSO, ['gateway-external', 'gateway-internal']],
  ['a default certificate', MOVING, ['gateway']],
])("Envoy Gateway's translator, with %s", (_, modules, gateways) => {
  const cluster = synthCluster({ modules: { ...modules, monitoring } });

  needs({ programs: ['egctl'], charts: chartsOf(cluster) }).describe('on the real charts', () => {
    let results: any[];
    beforeAll(async () => {
      const rendered = await render(cluster);
      results = gateways.map((name) => translate(rendered, name, cluster.inventory.secrets));
    });

    test('accepts every class, listener, route and policy', () => {
      const conditions = results.flatMap((result) => [
        ...result.gatewayClass.status.conditions,
        ...result.gateways.flatMap(({ status }) => status.listeners.flatMap((one) => one.conditions)),
        ...result.httpRoutes.flatMap(({ status }) => status.parents.flatMap((one) => one.conditions)),
        ...(result.clientTrafficPolicies ?? []).flatMap(({ status }) => status.ancestors[0].conditions),
      ]);
      expect(conditions.filter(({ status }) => status !== 'True')).toEqual([]);
      expect(results.flatMap(({ httpRoutes }) => httpRoutes)).toHaveLength(cluster.all('HTTPRoute').length);
    });

    test("sends each host's requests to what asks for its login, and plain HTTP nowhere", () => {
      const served = results.flatMap(({ xds }) => {
        const { configs } = Object.values<any>(xds)[0];
        const dump = (name: string) => configs.flatMap((config) => config[name] ?? []);
        const backendOf = (name: string) =>
          dump('dynamicActiveClusters').find(({ cluster }) => cluster.name === name) &&
          dump('dynamicEndpointConfigs')
            .find(({ endpointConfig }) => endpointConfig.clusterName === name)
            .endpointConfig.endpoints.map(({ metadata }) => metadata.filterMetadata['envoy-gateway'].resources[0].name);
        return dump('dynamicRouteConfigs').flatMap(({ routeConfig: { name, virtualHosts = [] } }) =>
          virtualHosts.flatMap(({ domains, routes }) =>
            routes.map(({ route, redirect }) => {
              const to = route ? `${backendOf(route.cluster)} for ${route.timeout}` : redirect?.schemeRedirect;
              return `${name.endsWith('/http') ? 'http' : 'https'}://${domains} -> ${to}`;
            }),
          ),
        );
      });
      const expected = cluster.inventory.endpoints.flatMap(({ name, url = '', access }) => {
        const login = { basicAuth: `${name}-login`, sso: 'pomerium', 'own-login': name }[access as string];
        return [`${url} -> ${login} for 0s`, `${url.replace('https', 'http')} -> https`];
      });
      expect(expected.length).toBeGreaterThanOrEqual(8);
      expect(served.sort()).toEqual(expected.sort());
    });
  });
});

const PRIVATE_GATEWAY = {
  apiVersion: 'gateway.networking.k8s.io/v1',
  kind: 'Gateway',
  metadata: { name: 'private', namespace: 'blog' },
  spec: { gatewayClassName: 'other', listeners: [{ name: 'web', protocol: 'HTTP', port: 443 }] },
};
const basic = synthCluster({ services: { metrics: {} }, modules: BASIC });

needs({ charts: chartsOf(basic) }).describe('on the real charts', () => {
  test('cert-manager answers challenges on Gateways, and the monitors find their pods', async () => {
    const rendered = await render(basic);
    expect(rendered.find('ConfigMap', 'cert-manager').data['config.yaml']).toContain('gatewayAPI:\n  enabled: true');
    expect(['envoy', 'envoy-gateway'].flatMap((name) => scrapedBy(rendered, name))).toEqual([
      'gateway:19001',
      'envoy-gateway:19001',
    ]);
  });

  const service = (namespace: string) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'shop', namespace },
    spec: { ports: [{ port: 80 }] },
  });

  test.each([
    [{}, undefined],
    [{ host: 'blog.example.com' }, 'has no listener there for blog.example.com'],
    [{ parent: { name: 'private', namespace: 'blog' } }, 'admits no route of namespace shop'],
    [{ parent: { port: 8443 } }, 'has no such listener'],
    [{ parent: { name: 'gatewy' } }, 'did you mean "gateway"'],
    [{ backend: { name: 'shop', port: 81 } }, 'has no port 81'],
    [{ backend: { name: 'shop', namespace: 'blog', port: 80 } }, 'no ReferenceGrant lets it use Service blog/shop'],
  ])('verify judges a route with %j', async (fields, message) => {
    const own = ownObjects(ownRoute(fields), service('shop'), service('blog'), PRIVATE_GATEWAY);
    expect(await verifyFindings(synthCluster({ modules: BASIC, ...own }))).toEqual(
      message ? [expect.stringContaining(message)] : [],
    );
  });

  test('verify sees that network policies stop a route past a login proxy', async () => {
    const route = ownRoute({ namespace: 'forecastle', backend: { name: 'forecastle', port: 80 } });
    const cluster = synthCluster({ common: { networkPoliciesEnabled: true }, modules: BASIC, ...ownObjects(route) });
    expect(await verifyFindings(cluster)).toEqual([expect.stringContaining('stop the Envoy pods of Gateway')]);
  });
});
