import { Testing } from 'cdk8s';
import { NetworkingModule } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { INFRA, ingress, sso } from '../support/edge';
import { refusal } from '../support/output';

const CILIUM = { podCidr: '10.20.0.0/16', maskSize: '24' };
const synth = (networking, modules = {}, props = {}) => synthCluster({ modules: { networking, ...modules }, ...props });
const guards = (cluster) => Object.fromEntries(cluster.inventory.guards.map(({ name, value }) => [name, value]));

test('none emits nothing, whatever blocks are left over', () => {
  expect(
    synth({ type: 'none', cilium: { ...CILIUM, maskSize: 'x' }, tigeraOperator: { blockSize: 1 } }).objects,
  ).toEqual([]);
});

describe.each([
  ['calico', { type: 'calico' }, ['calico-crds', 'namespaces']],
  ['cilium', { type: 'cilium', cilium: CILIUM }, []],
])('%s', (unit, networking, waitsFor) => {
  const alone = synth(networking);
  const withOthers = synth(networking, { ingress: ingress(), auth: sso() }, { services: { metrics: {} } });

  test('waits for no other module, and every workload waits for it', () => {
    expect(withOthers.unit(unit).dependsOn).toEqual(waitsFor);
    for (const other of ['cert-manager', 'haproxy-ingress', 'dex', 'pomerium']) {
      expect(withOthers.unit(other).dependsOn).toContain(unit);
    }
  });

  test('has the same release whatever else is on, so no agent restarts for another module', () => {
    expect(withOthers.unit(unit).objects).toEqual(alone.unit(unit).objects);
  });

  test('is never pruned, and guards its type', () => {
    expect(alone.inventory.units.find(({ name }) => name === unit)).toMatchObject({ kept: true, network: true });
    expect(guards(alone)['networking.type']).toBe(unit);
  });

  test('has monitors only beside metrics', () => {
    expect(alone.objects.filter(({ apiVersion }) => apiVersion.startsWith('monitoring.'))).toEqual([]);
    expect(withOthers.unit(`${unit}-monitors`).objects.map(({ kind }) => kind)).toContainEqual(
      expect.stringMatching(/Monitor$/),
    );
  });
});

describe('Calico', () => {
  const calico = (tigeraOperator, modules = {}, props = {}) =>
    synth({ type: 'calico', tigeraOperator }, modules, props);

  test('leaves the pool to the operator unless a range is given, and guards it either way', () => {
    const guard = 'HelmRelease tigera-operator installation.calicoNetwork.ipPools';
    expect(guards(calico({}))[guard]).toBeNull();
    expect(guards(calico({ podCidr: '10.1.0.0/16' }))[guard]).toMatchObject([{ cidr: '10.1.0.0/16', blockSize: 26 }]);
  });

  test("the CRDs follow the operator's version", () => {
    const { releases } = calico({ chart: { version: 'v3.32.2' } }).inventory;
    expect(releases.map(({ chart, version }) => `${chart} ${version}`)).toEqual([
      'crd.projectcalico.org.v1 v3.32.2',
      'tigera-operator v3.32.2',
    ]);
  });

  test('an older distributionVersion warns once, and an older kubernetesVersion is refused', () => {
    expect(calico({}, {}, { distributionVersion: 'v1.29.1' }).warnings).toMatchObject([
      { message: expect.stringContaining('needs Kubernetes 1.31') },
    ]);
    expect(refusal(() => calico({}, {}, { kubernetesVersion: '1.29' }))).toContain('needs Kubernetes 1.31');
  });

  test.each([
    ['the controller', { auth: { provider: { type: 'none' } } }, 'ingress-haproxy'],
    ['the login proxy', {}, 'calico-system'],
    ['the SSO proxy', { auth: sso() }, 'pomerium'],
  ])("opens Whisker to %s's namespace alone", (_, modules, namespace) => {
    const [policy] = calico({}, { ingress: ingress(), ...modules }).unit('whisker-access').objects;
    expect(policy.spec).toMatchObject({
      ingress: [{ source: { namespaceSelector: `projectcalico.org/name == '${namespace}'` } }],
    });
  });

  test('Whisker stays closed with no ingress, and has no Ingress when it is off', () => {
    expect(calico({}).all('NetworkPolicy')).toEqual([]);
    expect(calico({ whisker: false }, { ingress: ingress() }).inventory.endpoints.map(({ name }) => name)).toEqual([
      'directory',
    ]);
  });
});

describe('Cilium', () => {
  test('guards the range as the chart gets it, extra values included', () => {
    const values = { ipam: { operator: { clusterPoolIPv4MaskSize: 25 } } };
    expect(guards(synth({ type: 'cilium', cilium: { ...CILIUM, values } }))).toMatchObject({
      'HelmRelease cilium ipam.operator.clusterPoolIPv4PodCIDRList': ['10.20.0.0/16'],
      'HelmRelease cilium ipam.operator.clusterPoolIPv4MaskSize': 25,
    });
  });

  test("takes the package's selector and the module's tolerations, each alone", () => {
    const cilium = { ...CILIUM, overrides: { nodeSelector: { pool: 'net' }, tolerations: [] } };
    const overrides = { tolerations: [{ key: 'module', operator: 'Exists' }] };
    expect(synth({ type: 'cilium', cilium, overrides }, {}, { common: INFRA }).values('cilium').hubble).toMatchObject({
      ui: { nodeSelector: { pool: 'net' }, tolerations: overrides.tolerations },
    });
  });

  test('works alone in a stock chart', () => {
    const chart = Testing.chart();
    new NetworkingModule(chart, 'networking', { type: 'cilium', cilium: CILIUM });
    expect(Testing.synth(chart).map(({ kind }) => kind)).toEqual(['HelmRepository', 'HelmRelease']);
  });
});

test.each([
  [{ type: 'cilium' }, 'networking.cilium: is required'],
  [{ type: 'cilium', cilium: { ...CILIUM, maskSize: '/24' } }, 'maskSize: must be a whole number from 16'],
  [{ type: 'cilium', cilium: { ...CILIUM, maskSize: 8 } }, 'maskSize: must be a whole number from 16'],
  [{ type: 'cilium', cilium: { ...CILIUM, podCidr: '10.20.0.0' } }, 'podCidr: must be an IPv4 range'],
  [{ type: 'calico', tigeraOperator: { blockSize: 24 } }, 'podCidr: is required when blockSize is set'],
  [{ type: 'calico', tigeraOperator: { podCidr: '10.0.0.0/8', blockSize: 16 } }, 'blockSize: must be from 20 to 32'],
  [{ type: 'calico', tigeraOperator: { podCidr: '10.0.0.0/28' } }, 'podCidr: is smaller than one block of /26'],
])('refuses %j', (networking, message) => {
  expect(refusal(() => synth(networking))).toContain(message);
});

test('warns of an Ingress override that names no UI', () => {
  const { warnings } = synth({ type: 'calico', overrides: { ingresses: { wisker: { disableAuth: true } } } });
  expect(warnings).toMatchObject([{ fix: 'did you mean "whisker"?' }]);
});

describe('without kube-proxy', () => {
  const without = (apiServerAddress?: string) =>
    synthCluster({ common: { apiServerAddress }, modules: { networking: { type: 'calico', kubeProxy: 'none' } } });

  test.each([
    ['api.example.com', 'api.example.com', '443'],
    ['10.0.0.1:6443', '10.0.0.1', '6443'],
    ['[fd00::1]:6443', 'fd00::1', '6443'],
  ])('the API server at %s reaches the chart', (address, host, port) => {
    const cluster = without(address);
    expect(cluster.values('tigera-operator').kubernetesServiceEndpoint).toEqual({ host, port });
  });

  test.each([undefined, 'api:0', 'api:70000', 'https://api', 'api/x'])('the address %s is refused', (address) => {
    expect(() => without(address)).toThrow('common.apiServerAddress');
  });
});
