import { execFileSync } from 'node:child_process';
import { parse } from 'yaml';
import type { RancherFleetPluginProps } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { API_SERVER, chartsOf, conforms, needs, render, withApiServer } from './support';
import { verifyFindings } from './support/render';

const PEM = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
const SHARED = {
  apiServerCA: PEM,
  agentTLSMode: 'strict',
  garbageCollectionInterval: '7m',
  agentWorkers: { bundledeployment: 21, drift: 22 },
} as const;
const BOOTSTRAP = {
  namespace: 'home',
  agentNamespace: 'home-agent',
  clusterLabels: { env: 'hub' },
  localAgentDisabled: true,
  repo: 'https://git.example.com/first.git',
  branch: 'live',
  paths: 'a, b',
  secret: 'first-login',
};
const CONTROLLER: RancherFleetPluginProps = {
  workers: {
    gitrepo: 11,
    bundle: 12,
    bundledeployment: 13,
    cluster: 14,
    clustergroup: 15,
    imagescan: 16,
    schedule: 17,
    content: 18,
  },
  priorityClassName: 'system-cluster-critical',
  imageScan: true,
  env: { devMode: true, clusterEnqueueDelay: '45s', cpuPprofPeriod: '2m' },
  shards: [{ id: 'east', nodeSelector: { east: 'true' } }, { id: 'west' }],
  config: {
    ...SHARED,
    apiServerURL: 'https://fleet.example.com:6443',
    agentCheckinInterval: '3m',
    agentImage: { imagePullPolicy: 'Always' },
    gitClientTimeout: '50s',
    ignoreClusterRegistrationLabels: true,
    bootstrap: BOOTSTRAP,
  },
  clusters: [
    {
      name: 'edge',
      labels: { env: 'prod' },
      kubeConfigSecret: 'edge',
      clientID: 'edge',
      agentTolerations: [{ key: 'edge', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 5 }],
      agentAffinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'zone' }] } },
      agentResources: { requests: { cpu: '50m' }, limits: { memory: '256Mi' } },
      agentEnvVars: [{ name: 'HTTPS_PROXY', value: 'http://proxy.example.com' }],
      agentNamespace: 'agent',
      hostNetwork: true,
      privateRepoURL: 'mirror.example.com',
      managedAgent: false,
      paused: true,
    },
  ],
  clusterGroups: [{ name: 'prod', labels: { tier: 'gold' }, selector: { matchLabels: { env: 'prod' } } }],
  gitRepos: [
    {
      name: 'apps',
      repo: 'https://git.example.com/apps.git',
      revision: 'v1',
      paths: ['apps'],
      shard: 'east',
      clientSecretName: 'git',
      helmSecretName: 'charts',
      helmRepoURLRegex: 'https://charts.example.com/',
      pollingInterval: '1m',
      targets: [{ clusterGroup: 'prod' }, { clusterName: 'a', clusterSelector: {}, clusterGroupSelector: {} }],
    },
  ],
};
const AGENT: RancherFleetPluginProps = {
  type: 'agent',
  agent: {
    ...SHARED,
    apiServerURL: 'https://fleet.example.com',
    tokenName: 'edge',
    clientID: 'edge-1',
    labels: { env: 'prod' },
  },
};

const synth = (rancherFleet: RancherFleetPluginProps) => synthCluster({ plugins: { rancherFleet } });
const envOf = ({ spec }: any) =>
  Object.fromEntries(spec.template.spec.containers[0].env.map(({ name, value }: any) => [name, value]));

// The chart gives its hook no node selector, and Flux does not post-render hooks.
conforms(
  'the controller',
  { plugins: { rancherFleet: CONTROLLER } },
  {
    unplaced: ['fleet-cleanup-clusterregistrations', 'fleet-migrate-gitrepo-helm-url-regex'],
  },
);
conforms('an agent', { plugins: { rancherFleet: AGENT } });

needs({ programs: ['helm', 'kustomize'] }).test(
  'inside Rancher, verify misses no Secret that the objects name',
  async () => {
    const { clusters, gitRepos, shards } = CONTROLLER;
    const inRancher = synth({ type: 'rancher', clusters, gitRepos, shards: shards?.map(({ id }) => ({ id })) });
    expect((await verifyFindings(inRancher)).filter((finding) => finding.includes('Secret'))).toEqual([]);
  },
);

needs({ charts: chartsOf(synth(CONTROLLER)) }).describe("the controller's options in the real chart", () => {
  async function expectOptions(cluster: ReturnType<typeof synth>) {
    const rendered = await render(cluster);
    const controller = rendered.find('Deployment', 'fleet-controller');
    expect(envOf(controller)).toMatchObject({
      BUNDLE_RECONCILER_WORKERS: '12',
      BUNDLEDEPLOYMENT_RECONCILER_WORKERS: '13',
      CLUSTER_RECONCILER_WORKERS: '14',
      CLUSTERGROUP_RECONCILER_WORKERS: '15',
      IMAGESCAN_RECONCILER_WORKERS: '16',
      SCHEDULE_RECONCILER_WORKERS: '17',
      CONTENT_RECONCILER_WORKERS: '18',
      IMAGESCAN_ENABLED: 'true',
      CATTLE_DEV_MODE: 'true',
      FLEET_CLUSTER_ENQUEUE_DELAY: '45s',
      FLEET_CPU_PPROF_PERIOD: '2m',
    });
    expect(envOf(rendered.find('Deployment', 'gitjob')).GITREPO_RECONCILER_WORKERS).toBe('11');
    expect(controller.spec.template.spec.priorityClassName).toBe('system-cluster-critical');
    expect(JSON.parse(rendered.find('ConfigMap', 'fleet-controller').data.config)).toMatchObject({
      apiServerURL: 'https://fleet.example.com:6443',
      apiServerCA: Buffer.from(PEM).toString('base64'),
      agentTLSMode: 'strict',
      agentCheckinInterval: '3m',
      agentImagePullPolicy: 'Always',
      agentWorkers: { bundledeployment: '21', drift: '22' },
      garbageCollectionInterval: '7m',
      gitClientTimeout: '50s',
      ignoreClusterRegistrationLabels: true,
      bootstrap: BOOTSTRAP,
    });
    return rendered;
  }

  test('as releases, with a shard on its own nodes', async () => {
    const rendered = await expectOptions(synth(CONTROLLER));
    const onEast = rendered.all('Deployment').filter(({ spec }) => spec.template.spec.nodeSelector.east === 'true');
    expect(onEast.map(({ metadata }) => metadata.name).sort()).toEqual([
      'fleet-controller-shard-east',
      'gitjob-shard-east',
      'helmops-shard-east',
    ]);
  });

  test("as the text that Rancher hands to Fleet's chart", async () => {
    const config = {
      ...CONTROLLER.config,
      systemDefaultRegistry: 'mirror.example.com',
      agentImage: { repository: 'own/agent', tag: 'v1', imagePullPolicy: 'Always' as const },
    };
    const inRancher = synth({ ...CONTROLLER, type: 'rancher', shards: [{ id: 'east' }], config });
    const rendered = await expectOptions(
      synth({ values: parse((inRancher.find('ConfigMap', 'rancher-config') as any).data.fleet) }),
    );
    expect(JSON.parse(rendered.find('ConfigMap', 'fleet-controller').data.config).agentImage).toBe(
      'mirror.example.com/own/agent:v1',
    );
  });
});

needs({ charts: chartsOf(synth(AGENT)) }).test("the agent's options in the real chart", async () => {
  const rendered = await render(synth(AGENT));
  const { data } = rendered.find('Secret', 'fleet-agent-bootstrap');
  expect(
    ['apiServerURL', 'apiServerCA', 'tokenName', 'clusterNamespace', 'token'].map((key) =>
      Buffer.from(data[key], 'base64').toString(),
    ),
  ).toEqual(['https://fleet.example.com', PEM, 'edge', 'fleet-default', 'flotilla-placeholder']);
  expect(JSON.parse(rendered.find('ConfigMap', 'fleet-agent').data.config)).toEqual({
    labels: { env: 'prod' },
    clientID: 'edge-1',
    garbageCollectionInterval: '7m',
    agentTLSMode: 'strict',
  });
  expect(envOf(rendered.find('Deployment', 'fleet-agent'))).toMatchObject({
    BUNDLEDEPLOYMENT_RECONCILER_WORKERS: '21',
    DRIFT_RECONCILER_WORKERS: '22',
  });
});

needs({ programs: [...API_SERVER, 'kubectl'] }).test("applying rancher-config leaves Rancher's keys as they are", () =>
  withApiServer(async (server) => {
    const ours = synth({ type: 'rancher', priorityClassName: 'high' }).find('ConfigMap', 'rancher-config');
    const kubectl = (...args: string[]) =>
      execFileSync('kubectl', ['--kubeconfig', server.kubeconfig, '-n', 'cattle-system', ...args]);
    kubectl('create', 'namespace', 'cattle-system');
    kubectl(
      'create',
      'configmap',
      'rancher-config',
      '--from-literal=priorityClassName=rancher-critical',
      '--field-manager=helm',
    );
    expect(await server.apply(ours)).toBeUndefined();
    expect((await server.get(ours)).data).toEqual({
      priorityClassName: 'rancher-critical',
      fleet: 'priorityClassName: high\n',
    });
  }),
);
