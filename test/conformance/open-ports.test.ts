import { spawnSync } from 'node:child_process';
import { parse } from 'yaml';
import { LOGIN_PROXY_IMAGE } from '../../lib/kit/web/login-proxy';
import { synthCluster } from '../../lib/testing';
import { CLOSED_CLUSTERS } from '../support/closed-clusters';
import { ingress } from '../support/edge';
import { ALL_PLUGINS, fleetWith, KURATOR_PLUGINS } from '../support/plugins';
import { API_SERVER, chartsOf, expectVerified, needs, render, withApiServer } from './support';
import { Network, stranger } from './support/traffic';

const [sso, basicAuth] = Object.values(CLOSED_CLUSTERS).map((props) => synthCluster({ ...props, common: {} }));
const { a: member, hub } = fleetWith(ALL_PLUGINS);
const old = fleetWith(KURATOR_PLUGINS);
const withCharts = (cluster, programs: string[] = []) => needs({ charts: chartsOf(cluster), programs });

/** Each port that has an address outside the cluster, as `<Service or workload> <port>`. */
function outsidePorts(rendered): string[] {
  const services = rendered
    .all('Service')
    .filter(({ spec }) => ['LoadBalancer', 'NodePort'].includes(spec.type))
    .flatMap(({ metadata, spec }) => spec.ports.map(({ port }) => `${metadata.name} ${port}`));
  const hostPorts = ['DaemonSet', 'Deployment', 'StatefulSet']
    .flatMap((kind) => rendered.all(kind))
    .filter(({ spec }) => !spec.template.spec.hostNetwork)
    .flatMap(({ metadata, spec }) =>
      spec.template.spec.containers
        .flatMap(({ ports = [] }) => ports ?? [])
        .flatMap(({ hostPort }) => (hostPort ? [`${metadata.name} ${hostPort}`] : [])),
    );
  return [...new Set<string>([...services, ...hostPorts])].sort();
}
const web = (...names: string[]) => names.flatMap((name) => [`${name} 443`, `${name} 80`]);

describe.each([
  ['with single sign-on', sso, web('haproxy-ingress-external', 'haproxy-ingress-internal')],
  [
    'with basic auth',
    basicAuth,
    web('haproxy-ingress', 'ingress-nginx-external-controller', 'ingress-nginx-internal-controller'),
  ],
  ['of a fleet', member, [...web('ingress-nginx-controller'), 'prometheus-prometheus-thanos 10901']],
  ["of Kurator's fleet", old.a, [...web('ingress-nginx-controller'), 'prometheus-prometheus-thanos 10901']],
  ['that is a hub', hub, []],
])('a cluster %s', (_, cluster, expected) => {
  withCharts(cluster).test('has no outside address but its ingress controllers and the Thanos sidecar', async () =>
    expect(outsidePorts(await render(cluster))).toEqual(expected),
  );
});

const onHostPorts = synthCluster({
  modules: {
    ingress: ingress({ haproxy: { type: 'single', values: { controller: { daemonset: { useHostPort: true } } } } }),
  },
});
withCharts(onHostPorts).test(
  "HAProxy's host ports leave its statistics out, and the login proxy has its image",
  async () => {
    const rendered = await render(onHostPorts);
    expect(outsidePorts(rendered)).toEqual(web('haproxy-ingress'));
    expect(rendered.find('DaemonSet', 'haproxy-ingress').spec.template.spec.containers[0].image).toBe(
      LOGIN_PROXY_IMAGE,
    );
  },
);

withCharts(member).test("the sidecar's certificate is a file of the Secret that its pod mounts", async () => {
  const { thanos, volumes } = (await render(member)).all('Prometheus')[0].spec;
  const { name } = volumes.find(({ secret }) => secret?.secretName === 'thanos-mutual-tls');
  const file = `${thanos.volumeMounts.find((mount) => mount.name === name).mountPath}/identity.pem`;
  expect(thanos.grpcServerTlsConfig).toEqual({ certFile: file, keyFile: file, caFile: file });
});

withCharts(old.a).test("so it is in Kurator's chart", async () => {
  const { containers, volumes } = (await render(old.a)).all('Prometheus')[0].spec;
  const { args, volumeMounts } = containers.find(({ name }) => name === 'thanos-sidecar');
  const { name } = volumes.find(({ secret }) => secret?.secretName === 'thanos-mutual-tls');
  const file = `${volumeMounts.find((mount) => mount.name === name).mountPath}/identity.pem`;
  const flags = ['cert', 'key', 'client-ca'].map((flag) => `--grpc-server-tls-${flag}=${file}`);
  expect(args).toEqual(expect.arrayContaining(flags));
});

for (const [cluster, gateway] of [
  [hub, 'thanos-store-gateway'],
  [old.hub, 'thanos-storegateway'],
] as const)
  withCharts(cluster).test(`the hub's query and ${gateway} present that certificate`, async () => {
    const rendered = await render(cluster);
    for (const [kind, name, flag] of [
      ['Deployment', 'thanos-query', '--grpc-client-tls-cert='],
      ['StatefulSet', gateway, '--grpc-server-tls-client-ca='],
    ]) {
      const { containers, volumes } = rendered.find(kind, name).spec.template.spec;
      const [{ args, volumeMounts }] = containers;
      const volume = volumes.find(({ secret }) => secret?.secretName === 'thanos-mutual-tls');
      const { mountPath } = volumeMounts.find((mount) => mount.name === volume.name);
      expect(args).toContain(`${flag}${mountPath}/identity.pem`);
    }
  });

withCharts(basicAuth).describe('without network policies', () => {
  test('OpenSearch and the load tester get their callers, and no other pod', async () => {
    await expectVerified(basicAuth);
    const network = new Network(await render(basicAuth));
    expect([network.stopped(), network.idle()]).toEqual([[], []]);
    const guarded = network.wiring.pods.filter(({ title }) =>
      /opensearch-(cluster-master|dashboards)$|loadtester$/.test(title),
    );
    expect(guarded).toHaveLength(3);
    for (const pod of guarded) {
      expect(pod.ports.filter((port) => !network.policies.blocks(stranger('shop'), pod, port))).toEqual([]);
    }
  });
});

withCharts(sso, [...API_SERVER, 'kubectl']).test(
  'the node exporter answers Prometheus, and no other account',
  async () => {
    const rendered = await render(sso);
    const [exporter, proxy] = rendered.find('DaemonSet', 'node-exporter').spec.template.spec.containers;
    expect(exporter.env).toContainEqual({ name: 'HOST_IP', value: '127.0.0.1' });
    const { targetPort } = rendered.find('Service', 'node-exporter').spec.ports[0];
    expect(proxy.args).toContain(`--secure-listen-address=:${targetPort}`);
    expect(rendered.find('ServiceMonitor', 'node-exporter').spec.endpoints).toMatchObject([
      { scheme: 'https', bearerTokenFile: expect.any(String) },
    ]);
    const config = parse(rendered.find('ConfigMap', 'node-exporter-rbac-config').data['config-file.yaml']);
    const { namespace, resource, subresource, name } = config.authorization.resourceAttributes;
    const prometheus = rendered.all('Prometheus')[0].spec.serviceAccountName;
    await withApiServer(async (server) => {
      for (const kind of ['ClusterRole', 'ClusterRoleBinding']) await server.apply(rendered.find(kind, prometheus));
      const mayScrape = (account: string) => {
        const question = [
          'auth',
          'can-i',
          'get',
          `${resource}/${name}`,
          `--subresource=${subresource}`,
          '-n',
          namespace,
        ];
        const as = [`--kubeconfig=${server.kubeconfig}`, `--as=system:serviceaccount:${namespace}:${account}`];
        return spawnSync('kubectl', [...question, ...as], { encoding: 'utf8' }).stdout.trim();
      };
      expect([mayScrape(prometheus), mayScrape('default')]).toEqual(['yes', 'no']);
    });
  },
);
