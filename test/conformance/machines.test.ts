import { synthCluster } from '../../lib/testing';
import { chartsOf, conforms, needs, render } from './support';

const common = { apiServerAddress: 'api.example.com:6443' };
const calico = (more: object) => ({ common, modules: { networking: { type: 'calico', ...more } } }) as any;
const CALICO = calico({ kubeProxy: 'none' });
const POLICY_ONLY = calico({ kubeProxy: 'nftables', tigeraOperator: { cni: 'AmazonVPC' } });
const CILIUM = calico({ type: 'cilium', kubeProxy: 'none', cilium: { podCidr: '10.0.0.0/16', maskSize: 24 } });
const scraping = (etcd: object) =>
  ({
    modules: {
      monitoring: {
        type: 'prometheus',
        kubeProxyOnLoopback: true,
        etcd,
        loadBalancers: { hosts: ['lb.example.com', 'fd00::1'] },
      },
    },
  }) as any;
const perNode = ['node-exporter', 'x509-certificate-exporter-control-plane', 'x509-certificate-exporter-data-plane'];

conforms('Calico without kube-proxy', CALICO);
conforms('Calico beside the CNI of EKS', POLICY_ONLY);
conforms('Cilium without kube-proxy', CILIUM, { perNode: ['cilium', 'cilium-envoy'], install: false });
conforms('scrapes of machines', scraping({ hosts: ['10.0.0.1'] }), { perNode: [...perNode, 'kube-proxy-metrics'] });

function inRealCharts(name: string, props: any, check: (rendered: Awaited<ReturnType<typeof render>>) => void) {
  const cluster = synthCluster(props);
  needs({ charts: chartsOf(cluster) }).test(name, async () => check(await render(cluster)));
}

inRealCharts('Calico reaches the API server with no Service and no cluster DNS', CALICO, (rendered) => {
  expect(rendered.find('ConfigMap', 'kubernetes-services-endpoint', 'tigera-operator').data).toEqual({
    KUBERNETES_SERVICE_HOST: 'api.example.com',
    KUBERNETES_SERVICE_PORT: '6443',
  });
  expect(rendered.find('Deployment', 'tigera-operator').spec.template.spec.dnsPolicy).toBe('Default');
  expect(rendered.find('Installation', 'default').spec).toMatchObject({
    calicoNetwork: { linuxDataplane: 'BPF' },
    calicoNodeDaemonSet: { spec: { template: { spec: { dnsPolicy: 'ClusterFirst' } } } },
  });
});

inRealCharts('Calico on EKS has no pool', POLICY_ONLY, (rendered) => {
  const { kubernetesProvider, cni, calicoNetwork } = rendered.find('Installation', 'default').spec;
  expect([kubernetesProvider, cni, calicoNetwork]).toEqual([
    'EKS',
    { type: 'AmazonVPC' },
    { linuxDataplane: 'Nftables' },
  ]);
});

inRealCharts('Cilium replaces kube-proxy, and its agent and operator know the API server', CILIUM, (rendered) => {
  expect(rendered.find('ConfigMap', 'cilium-config').data['kube-proxy-replacement']).toBe('true');
  const [agent, operator] = [rendered.find('DaemonSet', 'cilium'), rendered.find('Deployment', 'cilium-operator')];
  const { initContainers, containers } = agent.spec.template.spec;
  for (const { env } of [initContainers[0], containers[0], operator.spec.template.spec.containers[0]]) {
    expect(env).toContainEqual({ name: 'KUBERNETES_SERVICE_HOST', value: 'api.example.com' });
    expect(env).toContainEqual({ name: 'KUBERNETES_SERVICE_PORT', value: '6443' });
  }
});

inRealCharts("etcd is scraped on the API server's nodes", scraping({}), (rendered) => {
  const { selector, ports } = rendered.find('Service', 'kube-prometheus-stack-kube-etcd').spec;
  expect([selector, ports[0].targetPort]).toEqual([{ component: 'kube-apiserver' }, 2378]);
  expect(rendered.find('ScrapeConfig', 'haproxy-lb').spec.staticConfigs[0].targets).toEqual([
    'lb.example.com:8405',
    '[fd00::1]:8405',
  ]);
});

inRealCharts("kube-proxy is scraped once, through the proxy, under the chart's job", scraping({}), (rendered) => {
  const monitors = rendered.all('ServiceMonitor').filter(({ metadata }) => metadata.name.endsWith('kube-proxy'));
  expect(monitors.map(({ spec }) => spec.endpoints[0].relabelings)).toEqual([
    [{ targetLabel: 'job', replacement: 'kube-proxy' }],
  ]);
  expect(rendered.find('DaemonSet', 'kube-proxy-metrics').spec.template.spec.containers[0].args).toContain(
    '--upstream=http://127.0.0.1:10249/',
  );
  expect(rendered.find('ConfigMap', 'kube-prometheus-stack-proxy').data['proxy.json']).toContain('kube-proxy');
});
