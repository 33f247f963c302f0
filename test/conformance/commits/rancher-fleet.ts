import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { secretObject } from '../../../lib/kernel/secrets/secrets';
import { CLUSTER_LABEL } from '../../../lib/rancher/names';
import { fleetObject } from '../../support/bundles';
import type { Cluster } from '../flux/cluster';
import { realCrd } from '../support';
import type { RealEngine } from './driver';

const API = 'fleet.cattle.io/v1alpha1';
const KINDS = `Bundle BundleDeployment BundleNamespaceMapping Cluster ClusterGroup ClusterRegistration Content GitRepo
  GitRepoRestriction HelmOp ImageScan Policy Schedule`.split(/\s+/);
const [SYSTEM, WORKSPACE, OWN] = ['cattle-fleet-system', 'fleet-default', 'cluster-prod'];
/** The controller demands them even with no election. */
const ELECTION = {
  CATTLE_ELECTION_LEASE_DURATION: '30s',
  CATTLE_ELECTION_RENEW_DEADLINE: '25s',
  CATTLE_ELECTION_RETRY_PERIOD: '10s',
};

const deployments = ({ api }: Cluster) => api.list(API, 'BundleDeployment');
const messages = ({ status }: any): string => status?.conditions?.map(({ message }: any) => message ?? '').join(' ');

/** The annotations that the agent has given the last revision of each Helm release. */
async function helmReleases({ api }: Cluster): Promise<Record<string, string>[]> {
  const revisions = (await api.list('v1', 'Secret'))
    .filter(({ metadata }) => metadata.labels?.owner === 'helm')
    .map(({ data }) => JSON.parse(String(gunzipSync(Buffer.from(atob(data.release), 'base64')))))
    .sort((a, b) => a.version - b.version);
  return [...new Map(revisions.map(({ name, chart }) => [name, chart.metadata.annotations])).values()];
}

/** Fleet's controller and agent on one API server. `fleet apply` stands for the job that a GitRepo starts. */
export const REAL_RANCHER_FLEET: RealEngine = {
  name: 'the real Rancher Fleet',
  programs: ['fleet', 'fleetcontroller', 'fleetagent'],
  delivery: 'rancher-fleet',
  async install(project, cluster) {
    const { api } = cluster;
    const kubeconfig = JSON.parse(readFileSync(api.kubeconfig, 'utf8'));
    kubeconfig.contexts[0].context.namespace = OWN;
    const registered = fleetObject(
      'Cluster',
      'prod',
      {},
      { namespace: WORKSPACE, labels: { [CLUSTER_LABEL]: 'prod' } },
    );
    const identity = { kubeconfig: JSON.stringify(kubeconfig), clusterNamespace: WORKSPACE, clusterName: 'prod' };
    for (const object of [
      ...(await Promise.all(KINDS.map((kind) => realCrd(`fleet.cattle.io/${kind}`)))),
      ...[SYSTEM, WORKSPACE, OWN].map((name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } })),
      ...['fleet-controller', 'fleet-agent'].map((name) => ({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name, namespace: SYSTEM },
        data: { config: '{}' },
      })),
      secretObject(SYSTEM, 'fleet-agent', undefined, identity),
      registered,
    ]) {
      expect(await api.apply(object)).toBeUndefined();
    }
    expect(await api.patch(registered, { status: { namespace: OWN } }, '/status')).toBeUndefined();
    const targets = [{ clusterSelector: {} }];
    writeFileSync(join(project.folder, 'targets.json'), JSON.stringify({ targets, targetRestrictions: targets }));
    const off = ['METRICS', 'HEALTHPROBE', 'AGENT_METRICS', 'AGENT_PROBE'].map((one) => [
      `FLEET_${one}_BIND_ADDRESS`,
      '0',
    ]);
    for (const program of ['fleetcontroller', 'fleetagent']) {
      await cluster.launch(
        program,
        { 'leader-elect': false },
        { NAMESPACE: SYSTEM, ...ELECTION, ...Object.fromEntries(off) },
      );
    }
  },
  async deliver(project, cluster, revision) {
    const flags = `-n ${WORKSPACE} --commit ${revision} --targets-file targets.json -l fleet.cattle.io/repo-name=flotilla`;
    await cluster.shell(`fleet apply ${flags} flotilla dist/bundles`, project.folder);
    const wanted = project.inventory('clusters/prod').units.flatMap(({ bundles = [] }) => bundles);
    return async () => {
      const all = await deployments(cluster);
      const names = all.map(({ metadata }) => metadata.name.replace('flotilla-', ''));
      const isBehind = ({ metadata, spec, status }: any) =>
        metadata.labels['fleet.cattle.io/commit'] !== revision ||
        status?.appliedDeploymentID !== spec.deploymentID ||
        spec.deploymentID !== spec.stagedDeploymentID;
      // The agent uninstalls a release after its BundleDeployment has gone.
      const orphans = (await helmReleases(cluster)).filter(
        (notes) =>
          notes['fleet.cattle.io/keep-resources'] !== 'true' &&
          !all.some(({ metadata }) => metadata.name === notes['fleet.cattle.io/bundle-id']),
      );
      return [
        ...wanted.filter((name) => !names.includes(name)).map((name) => `no BundleDeployment ${name}`),
        ...all.filter(isBehind).map((one) => `${one.metadata.name}: ${messages(one)}`),
        ...orphans.map((notes) => `the release of ${notes['fleet.cattle.io/bundle-id']}`),
      ];
    };
  },
  async unhealthy(cluster) {
    const all = await deployments(cluster);
    return all
      .filter(({ status }) => !status?.ready || !status.nonModified)
      .map((one) => `${one.metadata.name}: ${messages(one)}`);
  },
  async hasFailed(cluster, release) {
    return (await deployments(cluster)).some((one) => messages(one)?.includes(`"${release}" is invalid`));
  },
};
