import { join } from 'node:path';
import { sso } from '../support/edge';
import { editorSchema } from '../support/editor-schema';
import { folderWith } from '../support/folders';
import { furyctl, ofKind, saved, synthFile } from '../support/furyctl';
import { flotilla } from '../support/output';

const synth = (file: object, env = {}) => synthFile(saved(file), { env });
const calico = (cluster: any) => cluster.values('tigera-operator');
const proxy = (kubeProxy: object) => ({ kubernetes: { advanced: { kubeProxy } } });
const targets = (cluster: any, name: string) => cluster.find('ScrapeConfig', name).spec.staticConfigs;
const snapshot = (cluster: any) => cluster.find('CronJob', 'etcd-backup-pvc').spec.jobTemplate.spec.template.spec;
const monitoring = { type: 'prometheus' };
const dr = { type: 'on-premises', velero: {}, etcdBackup: { type: 'pvc' } };

describe.each(['OnPremises', 'Immutable'] as const)('%s', (kind) => {
  test("the pod range is the machines', unless the module has its own", async () => {
    const pools = async (modules: object) =>
      calico(await synth(ofKind(kind, modules))).installation.calicoNetwork.ipPools;
    expect(await pools({})).toMatchObject([{ cidr: '172.16.0.0/17', blockSize: 26 }]);
    expect(await pools({ networking: { tigeraOperator: { podCidr: '10.9.0.0/16' } } })).toMatchObject([
      { cidr: '10.9.0.0/16' },
    ]);
    const file = ofKind(kind, { networking: { type: 'cilium', cilium: {} } });
    expect((await synth(file)).values('cilium').ipam).toMatchObject({
      operator: { clusterPoolIPv4PodCIDRList: ['172.16.0.0/17'], clusterPoolIPv4MaskSize: 24 },
    });
    expect(editorSchema('furyctl')(file)).toEqual([]);
  });

  test("Calico follows the kind's own kube-proxy", async () => {
    const { linuxDataplane } = calico(await synth(ofKind(kind))).installation.calicoNetwork;
    expect(linuxDataplane).toBe(kind === 'Immutable' ? 'Nftables' : undefined);
  });

  test.each([{ type: 'none' }, { enabled: false }])(
    'with kubeProxy %j the pod network serves Services',
    async (off) => {
      expect(calico(await synth(ofKind(kind, {}, proxy(off))))).toMatchObject({
        kubernetesServiceEndpoint: { host: 'api.example.com', port: '6443' },
        installation: { calicoNetwork: { linuxDataplane: 'BPF' } },
      });
      expect(
        (await synth(ofKind(kind, { networking: { type: 'cilium' } }, proxy(off)))).values('cilium'),
      ).toMatchObject({
        kubeProxyReplacement: 'true',
        k8sServiceHost: 'api.example.com',
        k8sServicePort: 6443,
      });
    },
  );

  test("the kubeconfig has the control plane's address", async () => {
    const auth = sso({ oidcKubernetesAuth: { enabled: true, clientID: 'kubectl' } });
    const { data } = (await synth(ofKind(kind, { auth }))).find('ConfigMap', 'gangplank') as any;
    expect(data['gangplank.yml']).toContain('https://api.example.com:6443');
  });

  test("Headlamp's group has the API server's prefix", async () => {
    const modules = { auth: sso(), utilities: { headlamp: { type: 'sso', oidcGroup: 'ops' } } };
    const cluster = await synth(
      ofKind(kind, modules, { kubernetes: { advanced: { oidc: { group_prefix: 'corp:' } } } }),
    );
    expect(cluster.find('ClusterRoleBinding', 'headlamp:view').subjects).toMatchObject([{ name: 'corp:ops' }]);
  });
});

test('OnPremises: load balancers and a separate etcd are scraped, and etcd is backed up by the name in its certificate', async () => {
  const hosts = (...ips: string[]) => ips.map((ip, index) => ({ name: `m${index}`, ip }));
  const kubernetes = {
    loadBalancers: { enabled: true, hosts: hosts('10.0.0.1', '10.0.0.2') },
    etcd: { hosts: hosts('10.0.1.1') },
  };
  const cluster = await synth(ofKind('OnPremises', { monitoring, dr }, { kubernetes }));
  expect(targets(cluster, 'haproxy-lb')).toEqual([
    { labels: { job: 'haproxy-lb' }, targets: ['10.0.0.1:8405', '10.0.0.2:8405'] },
  ]);
  expect(targets(cluster, 'external-etcd')).toEqual([{ labels: { job: 'kube-etcd' }, targets: ['10.0.1.1:2378'] }]);
  expect(snapshot(cluster).initContainers[0].command).toContain('--endpoints=https://m0.example.com:2379');
});

test('OnPremises: etcd on the control plane is scraped and backed up there', async () => {
  const kubernetes = { loadBalancers: { enabled: false, hosts: [{ name: 'lb', ip: '10.0.0.1' }] } };
  const cluster = await synth(ofKind('OnPremises', { monitoring, dr }, { kubernetes }));
  expect(cluster.all('ScrapeConfig')).toEqual([]);
  expect(cluster.values('kube-prometheus-stack').kubeEtcd).toMatchObject({
    service: { targetPort: 2378, selector: { component: 'kube-apiserver' } },
  });
  const { initContainers, volumes } = snapshot(cluster);
  expect(initContainers[0].command).toContain('--endpoints=https://127.0.0.1:2379');
  expect(volumes).toContainEqual({ name: 'cacert', hostPath: { path: '/etc/etcd/pki/etcd/ca.crt', type: 'File' } });
});

test('Immutable: its members are found by their host names', async () => {
  const members = (hostname: string) => ({ members: [{ hostname }] });
  const spec = {
    infrastructure: { loadBalancers: members('lb.example.com') },
    kubernetes: { etcd: members('e.example.com') },
  };
  const cluster = await synth(ofKind('Immutable', { monitoring, dr }, spec));
  expect(targets(cluster, 'haproxy-lb')[0].targets).toEqual(['lb.example.com:8405']);
  expect(targets(cluster, 'external-etcd')[0].targets).toEqual(['e.example.com:2378']);
  expect(snapshot(cluster).initContainers[0].command).toContain('--endpoints=https://e.example.com:2379');
});

test('a field of the machines is expanded only where a module needs it', async () => {
  const kubernetes = { controlPlaneAddress: '{env://API}', podCidr: '{env://PODS}' };
  const cluster = await synth(ofKind('OnPremises', {}, { kubernetes }), { PODS: '10.7.0.0/16' });
  expect(calico(cluster).installation.calicoNetwork.ipPools[0].cidr).toBe('10.7.0.0/16');
});

test.each([
  [{ podCidr: '10.0.0.0' }, /furyctl\.yaml:\d+: spec\.kubernetes\.podCidr: must be an IPv4 range/],
  [{ podCidr: null }, /spec\.kubernetes\.podCidr: is required/],
  [{ podCidr: '{env://PODS}' }, /spec\.kubernetes\.podCidr: the environment variable PODS is not set/],
  [proxy({ mode: 'none' }).kubernetes, /spec\.kubernetes\.advanced\.kubeProxy\.mode: unknown field/],
  [{ advanced: { kubeProxy: 'none' } }, /spec\.kubernetes\.advanced\.kubeProxy: must be a map/],
  [proxy({ type: 'off' }).kubernetes, /spec\.kubernetes\.advanced\.kubeProxy\.type: must be/],
  [
    { ...proxy({ type: 'none' }).kubernetes, controlPlaneAddress: 'https://api' },
    /spec\.kubernetes\.controlPlaneAddress: must be a host name/,
  ],
])('an error in %j names the field that was written', async (kubernetes, message) => {
  await expect(synth(ofKind('OnPremises', {}, { kubernetes }))).rejects.toThrow(message);
});

test('machines in a KFDDistribution are refused, since its kind would ignore them', async () => {
  await expect(synth(furyctl({}, { spec: { kubernetes: proxy({ type: 'none' }).kubernetes } }))).rejects.toThrow(
    'spec.kubernetes: is no field of the kind KFDDistribution',
  );
});

test('a run says once that no machine is made, and --strict passes', async () => {
  const files = ['a', 'b'].map((name) => saved({ ...ofKind('OnPremises'), metadata: { name } }));
  const { status, stderr } = await flotilla('synth', ...files, '--strict', '--out', join(folderWith({}), 'dist'));
  expect([status, stderr.match(/creates no machines/g)?.length]).toEqual([0, 1]);
});
