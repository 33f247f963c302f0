import { parse } from 'yaml';
import { synthCluster } from '../../lib/testing';
import { ISSUER, ingress, LOGIN } from '../support/edge';
import { chartsOf, conforms, needs, render } from './support';
import { scrapedWorkloads } from './support/scrapes';

const auth = { provider: { type: 'basicAuth', basicAuth: LOGIN } } as const;
const tls = { provider: 'secret', secret: { name: 'wildcard' } } as const;
const solvers = [
  { dns01: { route53: { region: 'eu-west-1', secretAccessKeySecretRef: { name: 'dns', key: 'key' } } } },
];
const SINGLE = ingress({
  nginx: { type: 'single' },
  certManager: { clusterIssuer: { ...ISSUER, type: undefined, solvers } },
});
const DUAL = ingress({ nginx: { type: 'dual', tls }, haproxy: { type: 'dual', tls } });

conforms('one nginx and one HAProxy, with DNS challenges', { modules: { ingress: SINGLE, auth } });
conforms('two of each, with a default certificate', { modules: { ingress: DUAL, auth } });

const single = synthCluster({ modules: { ingress: SINGLE } });
const dual = synthCluster({ services: { metrics: {} }, modules: { ingress: DUAL } });
const argsOf = (workload) => workload.spec.template.spec.containers[0].args;

needs({ charts: chartsOf(dual) }).describe('the real charts', () => {
  test.each([
    ['ingress-nginx-controller', single, [31080, 31443]],
    ['haproxy-ingress', single, [30080, 30443]],
    ['ingress-nginx-external-controller', dual, [31080, 31443]],
    ['ingress-nginx-internal-controller', dual, [32080, 32443]],
    ['haproxy-ingress-external', dual, [30080, 30443]],
    ['haproxy-ingress-internal', dual, [32680, 32643]],
  ])('%s opens HTTP and HTTPS on its node ports, and nothing else', async (name, cluster, nodePorts) => {
    const { spec } = (await render(cluster)).find('Service', name);
    expect(spec).toMatchObject({ type: 'NodePort', externalTrafficPolicy: 'Local' });
    expect(spec.ports.map(({ nodePort }) => nodePort)).toEqual(nodePorts);
  });

  test.each(['external', 'internal'])(
    'the %s controllers watch their own class alone, with the default certificate',
    async (role) => {
      const rendered = await render(dual);
      expect(argsOf(rendered.find('DaemonSet', `ingress-nginx-${role}-controller`))).toEqual(
        expect.arrayContaining([
          `--controller-class=${rendered.find('IngressClass', role).spec.controller}`,
          `--controller-class=k8s.io/${role}`,
          `--ingress-class=${role}`,
          `--election-id=ingress-nginx-${role}-leader`,
          '--default-ssl-certificate=ingress-nginx/wildcard',
        ]),
      );
      expect(rendered.find('IngressClass', `haproxy-${role}`).spec.controller).toBe(
        `haproxy.org/ingress-controller/haproxy-${role}`,
      );
      expect(argsOf(rendered.find('DaemonSet', `haproxy-ingress-${role}`))).toEqual(
        expect.arrayContaining([
          `--ingress.class=haproxy-${role}`,
          '--default-ssl-certificate=ingress-haproxy/wildcard',
        ]),
      );
    },
  );

  test("a single nginx is the cluster's default class, and no other controller is", async () => {
    const defaults = async (cluster) =>
      (await render(cluster))
        .all('IngressClass')
        .filter(({ metadata }) => metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true')
        .map(({ metadata }) => metadata.name);
    expect([await defaults(single), await defaults(dual)]).toEqual([['nginx'], []]);
  });

  test('the controllers get their settings', async () => {
    const rendered = await render(single);
    expect(rendered.find('ConfigMap', 'ingress-nginx-controller').data).toEqual({
      'proxy-body-size': '10m',
      'http-redirect-code': '301',
      'log-format-upstream': expect.stringContaining('"$host" "$request" $status'),
    });
    expect(rendered.find('ConfigMap', 'haproxy-ingress').data).toMatchObject({
      'ssl-redirect-port': '443',
      'syslog-server': expect.stringContaining('address:stdout'),
    });
    expect(argsOf(rendered.find('DaemonSet', 'haproxy-ingress'))).not.toContain('--pprof');
  });

  test('cert-manager asks public resolvers only when it has solvers of the user', async () => {
    const args = async (cluster) => argsOf((await render(cluster)).find('Deployment', 'cert-manager'));
    expect(await args(single)).toContain('--dns01-recursive-nameservers=8.8.8.8:53,1.1.1.1:53');
    expect((await args(dual)).join()).not.toContain('dns01');
  });

  test('Forecastle looks in every namespace', async () => {
    const config = parse((await render(single)).find('ConfigMap', 'forecastle').data['config.yaml']);
    expect(config).toMatchObject({ crdEnabled: true, namespaceSelector: { any: true, matchNames: [] } });
  });

  test('each monitor finds its pods and port', async () => {
    expect(scrapedWorkloads(await render(dual))).toEqual({
      'cert-manager': ['cert-manager', 'cert-manager-cainjector', 'cert-manager-webhook'],
      'haproxy-ingress': ['haproxy-ingress-external', 'haproxy-ingress-internal'],
      'haproxy-ingress-controller': ['haproxy-ingress-external', 'haproxy-ingress-internal'],
      'ingress-nginx-controller': ['ingress-nginx-external-controller', 'ingress-nginx-internal-controller'],
    });
  });
});

needs({ charts: chartsOf(dual) }).test("patches under KFD's names reach the rendered objects", async () => {
  const targets = [
    ['apps/v1', 'DaemonSet', 'ingress-nginx-controller-external', 'ingress-nginx-external-controller'],
    ['v1', 'Service', 'ingress-nginx-internal', 'ingress-nginx-internal-controller'],
    ['apps/v1', 'Deployment', 'forecastle', 'forecastle'],
  ];
  const patchesStrategicMerge = targets.map(
    ([apiVersion, kind, name]) =>
      `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: ${name}, namespace: ingress-nginx, labels: {team: edge}}`,
  );
  const rendered = await render(synthCluster({ modules: { ingress: DUAL }, customPatches: { patchesStrategicMerge } }));
  for (const [, kind, , name] of targets) expect(rendered.find(kind, name).metadata.labels.team).toBe('edge');
});
