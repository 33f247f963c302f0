import { synthCluster } from '../../lib/testing';
import { ingress } from '../support/edge';
import { ON_EKS, ON_PREMISES } from '../support/platform';
import { chartsOf, conforms, needs, render } from './support';
import { scrapedBy } from './support/scrapes';

conforms('MetalLB, a zone of each provider and a wildcard', { modules: ON_PREMISES }, { perNode: ['metallb-speaker'] });
conforms("AWS's controller, two zones and two pairs of controllers", { modules: ON_EKS });
conforms("AWS's controller without cert-manager", { modules: { loadBalancer: { type: 'aws' } } }, { install: false });

const [onPremises, eks] = [ON_PREMISES, ON_EKS].map((modules) => synthCluster({ services: { metrics: {} }, modules }));
const podOf = async (cluster, name: string) => (await render(cluster)).find('Deployment', name).spec.template;
const argsOf = async (cluster, name: string) => (await podOf(cluster, name)).spec.containers[0].args;
const AWS = 'service.beta.kubernetes.io/aws-load-balancer';

needs({ charts: [onPremises, eks].flatMap(chartsOf) }).describe('the real charts', () => {
  test.each([
    ['kube-system', 'aws-load-balancer-controller', 'lb'],
    ['external-dns', 'external-dns-public', 'public'],
    ['external-dns', 'external-dns-private', 'private'],
    ['cert-manager', 'cert-manager', 'public'],
  ])('the service account %s/%s has its role', async (namespace, name, role) => {
    const { metadata } = (await render(eks)).find('ServiceAccount', name);
    expect(metadata.namespace).toBe(namespace);
    expect(metadata.annotations['eks.amazonaws.com/role-arn']).toBe(`arn:aws:iam::111122223333:role/${role}`);
    expect((await podOf(eks, name)).spec.serviceAccountName).toBe(name);
  });

  test("AWS's controller knows its cluster, and its render has no random certificate", async () => {
    expect(await argsOf(eks, 'aws-load-balancer-controller')).toEqual([
      `--cluster-name=${eks.name}`,
      '--ingress-class=alb',
      '--aws-region=eu-west-1',
      '--aws-vpc-id=vpc-0a1',
    ]);
    expect((await render(eks)).all('Secret').map(({ metadata }) => metadata.name)).not.toContain(
      'aws-load-balancer-tls',
    );
  });

  test.each([
    ['haproxy-ingress-external', 'haproxy-ingress-internal', { 'proxy-protocol': '0.0.0.0/0,::/0' }],
    ['ingress-nginx-external-controller', 'ingress-nginx-internal-controller', { 'use-proxy-protocol': 'true' }],
  ])('%s gets a public NLB and %s a private one, both with the PROXY protocol', async (external, internal, config) => {
    const rendered = await render(eks);
    const shared = {
      [`${AWS}-type`]: 'external',
      [`${AWS}-nlb-target-type`]: 'instance',
      [`${AWS}-proxy-protocol`]: '*',
    };
    const spec = { type: 'LoadBalancer', externalTrafficPolicy: 'Cluster' };
    expect(rendered.find('Service', external)).toMatchObject({
      metadata: { annotations: { ...shared, [`${AWS}-scheme`]: 'internet-facing', note: '{{ as is }}' } },
      spec: { ...spec, loadBalancerSourceRanges: ['203.0.113.0/24'] },
    });
    expect(rendered.find('Service', internal)).toMatchObject({
      metadata: { annotations: { ...shared, [`${AWS}-scheme`]: 'internal' } },
      spec,
    });
    for (const name of [external, internal]) expect(rendered.find('ConfigMap', name).data).toMatchObject(config);
  });

  test.each(['haproxy-ingress', 'ingress-nginx-controller'])('%s as a ClusterIP has no node port', async (name) => {
    const inside = { type: 'single', service: { type: 'ClusterIP' } } as const;
    const cluster = synthCluster({ modules: { ingress: ingress({ haproxy: inside, nginx: inside }) } });
    const { spec } = (await render(cluster)).find('Service', name);
    expect([spec.type, spec.externalTrafficPolicy, spec.ports.flatMap(({ nodePort }) => nodePort ?? [])]).toEqual([
      'ClusterIP',
      undefined,
      [],
    ]);
  });

  test.each([
    ['aws', '--provider=aws --aws-zone-type=public --zone-id-filter=Z123 --exclude-domains=corp.example.com'],
    ['aws', `--policy=upsert-only --txt-owner-id=${onPremises.name}-aws --domain-filter=example.com`],
    ['google', '--provider=google --google-project=shop --google-zone-visibility=public'],
    ['azure', '--provider=azure --azure-subscription-id=s-1 --azure-resource-group=dns'],
    ['cloudflare', '--policy=sync --default-targets=192.0.2.7 --default-targets=192.0.2.8 --force-default-targets'],
    ['bind', '--rfc2136-host=192.0.2.53 --rfc2136-port=53 --rfc2136-tsig-keyname=cluster{{1}} --rfc2136-tsig-axfr'],
  ])('the zone %s has %s', async (zone, flags) => {
    expect(await argsOf(onPremises, `external-dns-${zone}`)).toEqual(expect.arrayContaining(flags.split(' ')));
  });

  test("Azure's pod asks for its token", async () => {
    const { metadata, spec } = await podOf(onPremises, 'external-dns-azure');
    expect(metadata.labels['azure.workload.identity/use']).toBe('true');
    expect(spec.volumes).toEqual([{ name: 'provider', configMap: { name: 'external-dns-azure' } }]);
  });

  test.each([
    ['metallb', onPremises, ['metallb-controller:9120', 'metallb-speaker:9120']],
    ['aws-load-balancer-controller', eks, ['aws-load-balancer-controller:8080']],
    ['external-dns', eks, ['external-dns-private:7979', 'external-dns-public:7979']],
  ])('the monitor %s finds its pods and port', async (monitor, cluster, targets) => {
    expect(scrapedBy(await render(cluster), monitor)).toEqual(targets);
  });
});
