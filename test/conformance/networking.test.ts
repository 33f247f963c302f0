import { synthCluster } from '../../lib/testing';
import { INFRA, ingress } from '../support/edge';
import { chartsOf, conforms, needs, render } from './support';
import { scrapedWorkloads } from './support/scrapes';

const CILIUM = { type: 'cilium', cilium: { podCidr: '10.20.0.0/16', maskSize: '25' } } as const;
const CALICO = { type: 'calico', tigeraOperator: { podCidr: '10.30.0.0/16', blockSize: 24 } } as const;

conforms('Calico with Whisker behind an Ingress', { modules: { networking: CALICO, ingress: ingress() } });
conforms(
  'Calico without Whisker',
  { modules: { networking: { type: 'calico', tigeraOperator: { whisker: false } } } },
  { install: false },
);
conforms(
  'Cilium with Hubble behind an Ingress',
  { modules: { networking: CILIUM, ingress: ingress() } },
  { perNode: ['cilium', 'cilium-envoy'] },
);

const calico = synthCluster({ common: { ...INFRA, registry: 'mirror.example.com' }, modules: { networking: CALICO } });
needs({ charts: chartsOf(calico) }).test(
  "Calico's options reach the Installation, and nothing that the first node needs is kept off it",
  async () => {
    const rendered = await render(calico);
    const { spec } = rendered.find('Installation', 'default');
    expect(spec).toMatchObject({
      calicoNetwork: { ipPools: [{ cidr: '10.30.0.0/16', blockSize: 24 }] },
      controlPlaneNodeSelector: INFRA.nodeSelector,
      controlPlaneTolerations: INFRA.tolerations,
      registry: 'mirror.example.com/',
    });
    // It has requests, and no placement.
    expect(Object.keys(spec.calicoNodeDaemonSet.spec.template.spec).sort()).toEqual(['containers', 'initContainers']);
    for (const { template } of [spec.typhaDeployment.spec, rendered.find('Deployment', 'tigera-operator').spec]) {
      expect(template.spec.nodeSelector).toMatchObject(INFRA.nodeSelector);
      expect(template.spec.tolerations).toContainEqual({ operator: 'Exists', effect: 'NoSchedule' });
    }
  },
);

const cilium = synthCluster({ common: INFRA, services: { metrics: {} }, modules: { networking: CILIUM } });
needs({ charts: chartsOf(cilium) }).describe('Cilium', () => {
  test('the agents get the range, and the operator starts on nodes that are not ready', async () => {
    const rendered = await render(cilium);
    expect(rendered.find('ConfigMap', 'cilium-config').data).toMatchObject({
      ipam: 'cluster-pool',
      'cluster-pool-ipv4-cidr': '10.20.0.0/16',
      'cluster-pool-ipv4-mask-size': '25',
      'tunnel-protocol': 'vxlan',
      'kube-proxy-replacement': 'false',
    });
    expect(rendered.find('Deployment', 'cilium-operator').spec.template.spec.tolerations).toContainEqual({
      operator: 'Exists',
    });
  });

  test("the relay's monitor finds its pods and port", async () => {
    expect(scrapedWorkloads(await render(cilium))).toEqual({ 'hubble-relay': ['hubble-relay'] });
  });
});
