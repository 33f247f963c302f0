import { ClusterChart } from '../../../lib';
import { ingress } from '../../support/edge';
import { LOAD_BALANCED, role, STORES } from '../../support/platform';
import { type Cluster, KUSTOMIZATION } from './cluster';
import { type Build, withRealFlux } from './project';

const fromVault = (key: string) => ({ externalSecret: { store: 'vault', key } });
const metallb = (pool: string) => ({
  type: 'metallb',
  metallb: { pools: { [pool]: { addresses: ['192.0.2.0/28'] } } },
});
const wildcard = { ...LOAD_BALANCED, tls: { provider: 'wildcard' } } as const;

function platform(loadBalancer: any, infrastructureIngressController?: string): Build {
  return (app) =>
    new ClusterChart(app, 'prod', {
      kubernetesVersion: '1.34',
      common: { networkPoliciesEnabled: true },
      modules: {
        externalSecrets: { stores: { vault: STORES.vault } },
        loadBalancer,
        dns: {
          zones: {
            public: { type: 'cloudflare', domain: 'example.com', credentials: fromVault('dns') },
            private: { type: 'route53', visibility: 'private', credentials: role('private') },
          },
        },
        ingress: ingress({ haproxy: wildcard, gateway: wildcard, infrastructureIngressController }),
        auth: { provider: { type: 'basicAuth', basicAuth: fromVault('ui') } },
      },
    });
}

const [first, moved, onAws] = [
  platform(metallb('lan')),
  platform(metallb('office'), 'gateway'),
  platform({ type: 'aws' }, 'gateway'),
];

withRealFlux('the real Flux, with stores, a load balancer, DNS and a Gateway', [first, onAws], (project, step) => {
  let cluster: Cluster;
  const names = async (apiVersion: string, kind: string) =>
    (await cluster.api.list(apiVersion, kind)).map(({ metadata }) => metadata.name);
  const install = async (build: Build) => {
    project.synth(build);
    const revision = await project.push();
    cluster = await project.newCluster();
    await cluster.shell('kubectl create namespace flux-system', project.folder);
    await cluster.installFlux();
    await cluster.shell('kubectl apply --server-side -f dist/prod/bootstrap/', project.folder);
    await cluster.reconciled(project.units('prod'), revision);
    // Each at its first attempt, so the order is right and not merely retried into place.
    expect(await cluster.failures()).toEqual([]);
  };

  step('one push takes an empty cluster to Ready, with no Secret made by hand', async () => {
    await install(first);
    expect(project.inventory('prod').secrets.filter(({ from }) => from !== 'external-secrets')).toEqual([]);
    expect(await names('gateway.networking.k8s.io/v1', 'Gateway')).toEqual(['gateway']);
    expect(await names('networking.k8s.io/v1', 'Ingress')).toEqual(['forecastle']);
  });

  step(
    'the UIs move to the Gateway with their login proxies running, and a renamed pool leaves no old one',
    async () => {
      const proxy = () => cluster.api.find('apps/v1', 'Deployment', 'directory-login', 'forecastle');
      const { uid, generation } = (await proxy()).metadata;
      project.synth(moved);
      await cluster.reconciled(project.units('prod'), await project.push());
      expect((await proxy()).metadata).toMatchObject({ uid, generation });
      expect(await names('networking.k8s.io/v1', 'Ingress')).toEqual([]);
      expect(await names('gateway.networking.k8s.io/v1', 'HTTPRoute')).toEqual(['forecastle', 'forecastle-redirect']);
      expect(await names('metallb.io/v1beta1', 'IPAddressPool')).toEqual(['office']);
      expect(await names(...KUSTOMIZATION)).not.toContain('metallb-pool-lan');
    },
  );

  step("so does one push with AWS's controller", async () => {
    await cluster.stop();
    await install(onAws);
    expect(await names('networking.k8s.io/v1', 'IngressClass')).toEqual(['alb', 'haproxy']);
  });
});
