import { selects } from '../../lib/kernel/selectors';
import { synthCluster } from '../../lib/testing';
import { chartsOf, needs, render } from './support';

const withNetwork = (networking: any) => synthCluster({ modules: { networking }, services: { metrics: {} } });

/** The loopback address behind each authenticated monitor's port. */
function upstreams(rendered, proxy: string): Record<string, string> {
  const { containers, hostNetwork } = rendered.find('DaemonSet', proxy).spec.template.spec;
  expect(hostNetwork).toBe(true);
  return Object.fromEntries(
    rendered.all('ServiceMonitor').map(({ metadata, spec }) => {
      expect(spec.endpoints).toMatchObject([{ scheme: 'https', bearerTokenFile: expect.any(String) }]);
      const service = rendered.all('Service').find((one) => selects(spec.selector, one.metadata.labels ?? {}));
      const { args } = containers.find(
        (one) => one.args[0] === `--secure-listen-address=:${service.spec.ports[0].port}`,
      );
      return [metadata.name, new URL(args[1].replace('--upstream=', '')).host];
    }),
  );
}

const values = { extraArgs: ['--debug'], prometheus: { enabled: true } };
const cilium = withNetwork({ type: 'cilium', cilium: { podCidr: '10.0.0.0/16', maskSize: '24', values } });

needs({ charts: chartsOf(cilium) }).test("Cilium's metrics are on loopback, where the proxy reads them", async () => {
  const rendered = await render(cilium);
  const behind = upstreams(rendered, 'cilium-metrics-proxy');
  const flags = {};
  for (const [kind, name, monitors] of [
    ['DaemonSet', 'cilium', { 'cilium-agent': 'prometheus-serve-addr', hubble: 'hubble-metrics-server' }],
    ['Deployment', 'cilium-operator', { 'cilium-operator': 'operator-prometheus-serve-addr' }],
  ] as const) {
    const { metadata, spec } = rendered.find(kind, name).spec.template;
    expect(spec.hostNetwork).toBe(true);
    for (const [monitor, flag] of Object.entries(monitors)) {
      expect(spec.containers[0].args).toContain(`--${flag}=${behind[monitor]}`);
      expect(metadata.labels).toMatchObject(rendered.find('Service', `${monitor}-metrics-proxy`).spec.selector);
      flags[flag] = behind[monitor].replace('127.0.0.1', '');
    }
  }
  // The chart's own names for the flags, and its ports.
  expect(rendered.find('ConfigMap', 'cilium-config').data).toMatchObject(flags);
  expect(rendered.find('DaemonSet', 'cilium').spec.template.spec.containers[0].args).toContain('--debug');
  expect(JSON.stringify(rendered.find('ConfigMap', 'cilium-envoy-config').data)).not.toContain('metrics-listener');
});

const calico = withNetwork({ type: 'calico' });

needs({ charts: chartsOf(calico) }).test("Felix's metrics are on loopback, and Typha's are off", async () => {
  const rendered = await render(calico);
  const { prometheusMetricsHost, prometheusMetricsPort } = rendered.find('FelixConfiguration', 'default').spec;
  expect(prometheusMetricsHost).toBe('127.0.0.1');
  expect(upstreams(rendered, 'calico-metrics-proxy')).toEqual({ 'calico-node': `127.0.0.1:${prometheusMetricsPort}` });
  expect(Object.keys(rendered.find('Installation', 'default').spec).filter((key) => /MetricsPort/.test(key))).toEqual(
    [],
  );
});
