import { synthCluster } from '../../lib/testing';
import { CLOSED_CLUSTERS } from '../support/closed-clusters';
import { folderWith } from '../support/folders';
import { API_SERVER, chartsOf, expectInstalls, expectVerified, needs, render, verifyFindings } from './support';
import { Network, stranger } from './support/traffic';

const [SSO, BASIC_AUTH] = Object.values(CLOSED_CLUSTERS);
const app = stranger('shop');

/** What they allow is called for by users' objects, which no render of ours has. */
const FOR_USERS =
  /^flotilla-(acme-solver|cert-manager-controller|tempo-distributed-(distributor|gateway)|flagger-loadtester)$/;

describe.each(Object.entries(CLOSED_CLUSTERS))('network policies with %s', (_name, props) => {
  const cluster = synthCluster(props);

  needs({ charts: chartsOf(cluster) }).describe('on the real charts', () => {
    let network: Network;
    beforeAll(async () => {
      network = new Network(await render(cluster));
    });

    test('flotilla verify is clean', () => expectVerified(cluster));
    test('every selector picks a pod, and every port exists', () => expect(network.idle()).toEqual([]));
    test('every connection that the rendered objects call for is allowed', () => expect(network.stopped()).toEqual([]));

    test('without any one policy, some connection is stopped', async () => {
      const [rendered, needed] = [await render(cluster), network.needed()];
      const spare = network.policies.all.filter(
        (policy) =>
          new Network(rendered, (one) =>
            one.metadata.name === policy.metadata.name && one.metadata.namespace === policy.metadata.namespace
              ? undefined
              : one,
          ).stopped(needed).length === 0,
      );
      // Where every pod may reach anywhere, DNS needs no policy. node-exporter is on the host's network.
      const expected = /^flotilla-(default-deny|dns|node-exporter)$/;
      expect(
        spare
          .filter(({ metadata: { name } }) => !expected.test(name) && !FOR_USERS.test(name))
          .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`),
      ).toEqual([]);
    });

    test("a user's pod can send traces and be scraped", () => {
      const pods = network.wiring.pods;
      for (const distributor of pods.filter(({ title }) => title.endsWith('tempo-distributed-distributor'))) {
        const open = distributor.ports.filter((port) => !network.policies.blocks(app, distributor, port));
        expect(open.map(({ name }) => name).sort()).toEqual([
          'grpc-jaeger',
          'grpc-otlp',
          'jaeger-binary',
          'jaeger-compact',
          'jaeger-http',
          'otlp-http',
          'zipkin',
        ]);
      }
      const callers = pods.filter(({ title }) =>
        /^the (prometheus|fluentd)|^DaemonSet ingress-|\/cert-manager$/.test(title),
      );
      expect(callers).not.toEqual([]);
      for (const caller of callers) {
        expect([network.allows(caller, app, 1234), network.allows(caller, 'outside', 443)]).toEqual([true, true]);
      }
    });
  });
});

needs({ charts: chartsOf(synthCluster(SSO)) }).describe('what the policies keep out', () => {
  let network: Network;
  beforeAll(async () => {
    network = new Network(await render(synthCluster(SSO)));
  });

  test('the derived connections are of every kind', () => {
    expect([...new Set(network.needed().map(({ purpose }) => purpose))].sort().join(', ')).toBe(
      'address, alerts, api-server, backend, challenge, dns, exposure, logs, scrape, short name, webhook',
    );
  });

  test("a user's pod reaches only the ways in, the webhooks and the trace receivers", () => {
    const reached = network.wiring.pods
      .filter(({ namespace, onHost }) => network.closed.includes(namespace) && !onHost)
      .flatMap((pod) =>
        pod.ports
          .filter((port) => !network.policies.blocks(app, pod, port))
          .map(({ port }) => `${pod.owner.object.metadata.name}:${port}`),
      );
    expect(reached.filter((one) => !one.startsWith('tempo-distributed-distributor')).sort()).toEqual([
      'cert-manager-webhook:10250',
      'haproxy-ingress-external:8080',
      'haproxy-ingress-external:8443',
      'haproxy-ingress-internal:8080',
      'haproxy-ingress-internal:8443',
      'kyverno-admission-controller:9443',
      'kyverno-cleanup-controller:9443',
      'pomerium:8080',
      'prometheus-adapter:6443',
      'prometheus-operator:10250',
      'tempo-distributed-gateway:4317',
    ]);
  });

  test('a controller cannot pass by the SSO proxy', () => {
    const prometheus = network.pod('Prometheus monitoring/kube-prometheus-stack-prometheus');
    expect(network.allows(network.pod('/haproxy-ingress-internal'), prometheus, 9090)).toBe(false);
    expect(network.allows(network.pod('pomerium/pomerium'), prometheus, 9090)).toBe(true);
  });

  test("a store reaches neither the internet nor another's bucket", () => {
    const ingester = network.pod('loki-distributed-ingester');
    expect(network.allows(ingester, 'outside', 443)).toBe(false);
    expect(network.allows(ingester, network.pod('tracing/minio-tracing'), 9000)).toBe(false);
  });

  test('a wrong label or port is found', async () => {
    const rendered = await render(synthCluster(SSO));
    const edited = (from: string, to: string) =>
      new Network(rendered, (policy) => JSON.parse(JSON.stringify(policy).replaceAll(from, to)));
    expect(edited('"fluentbit"', '"fluent-bit"').idle().join()).toContain('fluent-bit');
    expect(edited('9402', '9401').idle()).toEqual([expect.stringContaining('cert-manager: {"port":9401')]);
    expect(edited('24240', '24224').stopped()).toEqual([expect.stringMatching(/^logs: the fluentbit/)]);
  });
});

needs({ charts: chartsOf(synthCluster(BASIC_AUTH)) }).describe('flotilla verify, on a closed cluster', () => {
  const deployment = (namespace: string, url: string) => `apiVersion: apps/v1
kind: Deployment
metadata: { name: own, namespace: ${namespace} }
spec:
  selector: { matchLabels: { app: own } }
  template:
    metadata: { labels: { app: own } }
    spec: { containers: [{ name: own, image: 'example.com/own:1', args: ['${url}'] }] }
`;
  const findings = (manifest: string, networkPolicies = {}) =>
    verifyFindings(
      synthCluster({
        ...BASIC_AUTH,
        common: { ...BASIC_AUTH.common, networkPolicies },
        customResources: [`${folderWith({ 'own.yaml': manifest })}/own.yaml`],
      }),
    );

  test('finds a pod that is left with DNS alone, until it is exempt', async () => {
    const manifest = deployment('logging', '');
    expect(await findings(manifest)).toEqual([expect.stringContaining('logging/own: its pods get DNS and no other')]);
    expect(await findings(manifest, { exempt: [{ namespace: 'logging', labels: { app: 'own' } }] })).toEqual([]);
  });

  test('finds a call that is stopped, until the caller is a client', async () => {
    const manifest = deployment('shop', 'http://opensearch-cluster-master.logging.svc:9200');
    expect(await findings(manifest)).toEqual([expect.stringMatching(/stop Deployment shop\/own .* 9200 \(ingress\)/)]);
    const clients = [{ namespace: 'shop', services: ['opensearch-cluster-master.logging'] }];
    expect(await findings(manifest, { clients })).toEqual([]);
  });

  test("finds a port that a chart's extra values expose", async () => {
    const nginx = { type: 'single', values: { tcp: { 5432: 'shop/db:5432' } } };
    const modules = { ingress: { ...BASIC_AUTH.modules.ingress, nginx } };
    expect(await verifyFindings(synthCluster({ common: BASIC_AUTH.common, modules }))).toEqual([
      expect.stringContaining('ingress-nginx-controller on port 5432'),
    ]);
  });
});

const oldKyverno = synthCluster({
  common: { networkPoliciesEnabled: true },
  plugins: { policy: { kyverno: { podSecurity: {} } } },
});
needs({ charts: chartsOf(oldKyverno) }).test("the policies fit the policy plugin's older Kyverno", async () => {
  const network = new Network(await render(oldKyverno));
  expect(network.needed().filter(({ purpose }) => purpose === 'webhook')).toHaveLength(2);
  expect([...network.idle(), ...network.stopped()]).toEqual([]);
});

needs({ data: true, programs: [...API_SERVER, 'helm', 'kustomize'] }).test('an API server accepts the policies', () => {
  const { ingress, tracing } = SSO.modules;
  const networkPolicies = { exempt: [{ namespace: 'tracing' }] };
  return expectInstalls(synthCluster({ common: { ...SSO.common, networkPolicies }, modules: { ingress, tracing } }));
});
