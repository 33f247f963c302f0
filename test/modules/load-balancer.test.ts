import fc from 'fast-check';
import { synthCluster } from '../../lib/testing';
import { ingress } from '../support/edge';
import { folderWith } from '../support/folders';
import { LOAD_BALANCED, METALLB, ON_EKS, ownObjects } from '../support/platform';

/** Every unit that one waits for, directly or not. */
function awaitedBy(cluster: any, unit: string): string[] {
  return [...new Set<string>(cluster.unit(unit).dependsOn.flatMap((name) => [name, ...awaitedBy(cluster, name)]))];
}
const release = (name: string, more = {}) => ({
  name,
  namespace: name,
  chart: `oci://registry.example.com/${name}`,
  version: '1.0.0',
  ...more,
});
const withPools = (pools: object, peers?: object): any =>
  synthCluster({ modules: { loadBalancer: { type: 'metallb', metallb: { pools, peers } as any } } });

describe('a controller behind a load balancer', () => {
  test.each([
    ['a typed Service', LOAD_BALANCED],
    ['chart values', { type: 'single', values: { controller: { service: { type: 'LoadBalancer' } } } }],
  ])('waits for the pools, when %s ask for it', (_, haproxy: any) => {
    const cluster = synthCluster({ modules: { loadBalancer: METALLB, ingress: ingress({ haproxy }) } });
    expect(awaitedBy(cluster, 'haproxy-ingress')).toEqual(expect.arrayContaining(['metallb', 'metallb-pool-lan']));
  });

  test('is the only kind that waits', () => {
    const cluster = synthCluster({ modules: { loadBalancer: METALLB, ingress: ingress() } });
    expect(awaitedBy(cluster, 'haproxy-ingress')).not.toContain('metallb');
  });

  test("waits for the user's own MetalLB and pools, which wait for no release that may need an address", () => {
    const folder = folderWith({
      'kustomization.yaml': 'resources: [pool.yaml]',
      'pool.yaml': 'apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {name: lan, namespace: metallb}',
    });
    const cluster = synthCluster({
      modules: { ingress: ingress({ haproxy: LOAD_BALANCED }) },
      plugins: { helm: { releases: [release('shop'), release('metallb')] }, kustomize: [{ name: 'pools', folder }] },
    });
    expect(awaitedBy(cluster, 'haproxy-ingress')).toContain('kustomize-pools');
    expect(awaitedBy(cluster, 'kustomize-pools')).toContain('helm-metallb-metallb');
    expect(awaitedBy(cluster, 'kustomize-pools')).not.toContain('helm-shop-shop');
  });

  test('does not wait for a pool beside a Certificate, whose challenge needs the controller', () => {
    const metadata = { name: 'own', namespace: 'metallb' };
    const own = ownObjects(
      { apiVersion: 'metallb.io/v1beta1', kind: 'IPAddressPool', metadata },
      { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', metadata },
    );
    const cluster = synthCluster({ modules: { ingress: ingress({ haproxy: LOAD_BALANCED }) }, ...own });
    expect(cluster.unit('custom-resources').objects).toHaveLength(2);
    expect(awaitedBy(cluster, 'haproxy-ingress')).not.toContain('custom-resources');
  });

  test.each([
    [{}, false],
    [{ providesAddresses: true }, true],
  ])('holds up no chart that may give the addresses: %j', (more, waits) => {
    const cluster = synthCluster({
      modules: { ingress: ingress({ nginx: LOAD_BALANCED, haproxy: LOAD_BALANCED }) },
      plugins: { helm: { releases: [release('vip', more)] } },
    });
    expect(awaitedBy(cluster, 'helm-vip-vip').filter((name) => name.includes('ingress'))).toEqual([]);
    expect(awaitedBy(cluster, 'ingress-nginx').includes('helm-vip-vip')).toBe(waits);
  });

  test("is private in every cloud if it is a pair's internal one", () => {
    const cluster: any = synthCluster({
      modules: { ingress: ingress({ haproxy: { ...LOAD_BALANCED, type: 'dual' } }) },
    });
    expect(cluster.values('haproxy-ingress-external').controller.service.annotations).toBeUndefined();
    expect(cluster.values('haproxy-ingress-internal').controller.service.annotations).toMatchObject({
      'service.beta.kubernetes.io/aws-load-balancer-internal': 'true',
      'networking.gke.io/load-balancer-type': 'Internal',
      'service.beta.kubernetes.io/azure-load-balancer-internal': 'true',
    });
  });

  test('is needed for source ranges', () => {
    const haproxy = { type: 'single', service: { loadBalancerSourceRanges: ['10.0.0.0/8'] } } as const;
    expect(() => synthCluster({ modules: { ingress: ingress({ haproxy }) } })).toThrow('would keep nobody from');
  });
});

test("every release but cert-manager's waits for AWS's webhook", () => {
  const cluster = synthCluster({ modules: { ...ON_EKS, tracing: { type: 'tempo' } } });
  const early = cluster.inventory.releases.filter(
    ({ unit }) => !awaitedBy(cluster, unit).includes('aws-load-balancer-controller'),
  );
  expect(early.map(({ name }) => name).sort()).toEqual(['aws-load-balancer-controller', 'cert-manager']);
});

describe('pools', () => {
  test('leave the cluster when they leave the tree', () => {
    const cluster = synthCluster({ modules: { loadBalancer: METALLB } });
    expect(JSON.stringify(cluster.unit('metallb-pool-lan').objects)).not.toContain('prune');
    expect(cluster.unit('metallb-pool-routed').objects.map(({ kind }) => kind)).toContain('BGPAdvertisement');
  });

  test.each([
    [{}, 'is empty'],
    [{ LAN: { addresses: ['10.0.0.0/28'] } }, 'must have a name of'],
    [{ a: { addresses: ['10.0.0.1'] } }, 'write 10.0.0.1-10.0.0.1'],
    [{ a: { addresses: ['10.0.0.9-10.0.0.1'] } }, 'must be a range'],
    [{ a: { addresses: ['10.0.0.1-fd00::1'] } }, 'must be a range'],
    [{ a: { addresses: ['10.0.0.0/33'] } }, 'must be a range'],
    [{ a: { addresses: ['10.0.0.0/28'], protocol: 'bgp' } }, 'no router to announce it to'],
    [{ a: { addresses: ['fd00::/64'], protocol: 'bgp' } }, 'is IPv6'],
    [{ a: { addresses: ['10.0.0.9/28'] }, b: { addresses: ['10.0.0.1-10.0.0.2'] } }, 'overlaps'],
    [{ a: { addresses: ['10.0.0.25/28'] }, b: { addresses: ['10.0.0.1-10.0.0.17'] } }, 'overlaps'],
  ])('%j is refused: %s', (pools, message) => {
    expect(() => withPools(pools)).toThrow(message);
  });

  test('are refused just when they share an address', () => {
    const range = fc.tuple(fc.nat(20), fc.nat(5)).map(([first, more]) => [first, first + more]);
    const pool = ([first, last]: number[]) => ({ addresses: [`10.0.0.${first} - 10.0.0.${last}`] });
    const property = fc.property(range, range, (a, b) => {
      const synth = () => withPools({ a: pool(a), b: pool(b) });
      if (a[0] <= b[1] && b[0] <= a[1]) expect(synth).toThrow('overlaps');
      else expect(synth().all('IPAddressPool')).toHaveLength(2);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
