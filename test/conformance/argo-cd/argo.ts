import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { secretObject } from '../../../lib/kernel/secrets/secrets';
import { type Cluster, PATIENCE_MS } from '../flux/cluster';
import type { Project } from '../flux/project';
import { API_SERVER, type Needs, needs, realCrd, tempFolder } from '../support';
import { isIsolated, runInNamespaces } from '../support/isolation';
import { freePorts } from '../support/programs';
import { reportStatus } from './statuses';

export const ARGO_PROGRAMS = [
  'argocd-repo-server',
  'argocd-application-controller',
  'git-verify-wrapper.sh',
  'redis-server',
];
export const APPLICATION = ['argoproj.io/v1alpha1', 'Application'] as const;
const NAMESPACE = 'argocd';

/** What a team has in its argocd-cm before Flotilla comes. */
export const TEAM_SETTINGS = {
  // As in Argo CD's own manifests.
  'resource.customizations.ignoreResourceUpdates.all': 'jsonPointers: [/status]',
  // No pod serves an aggregated API here, and the API server itself writes that status.
  'resource.customizations.health.apiregistration.k8s.io_APIService': 'return { status = "Healthy" }',
};

/** Runs a file's tests on a network of their own, since the controller's metrics listen on every address. */
export function isolated(file: string, name: string, what: Needs, tests: () => void): void {
  const tools = ['helm', 'kustomize', 'kubectl', 'git', 'unshare', 'ip'];
  const { test: whole } = needs({ ...what, data: true, programs: [...ARGO_PROGRAMS, ...API_SERVER, ...tools] });
  const limit = 4 * PATIENCE_MS;
  const passes = async () => expect(await runInNamespaces(file, limit)).toMatch(/^Tests: +\d+ passed, \d+ total/m);
  if (isIsolated()) describe(name, tests);
  else whole(name, passes, limit + 10_000);
}

/** What installing Argo CD does. It polls every `poll`, which is more often than by default. */
export async function installArgoCd(cluster: Cluster, poll = '15s'): Promise<void> {
  const { api } = cluster;
  const labels = { 'app.kubernetes.io/part-of': 'argocd' };
  for (const object of [
    await realCrd('argoproj.io/Application'),
    await realCrd('argoproj.io/AppProject'),
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'argocd-cm', namespace: NAMESPACE, labels },
      data: TEAM_SETTINGS,
    },
    secretObject(NAMESPACE, 'argocd-secret', undefined, { 'server.secretkey': 'for this test' }),
  ]) {
    expect(await api.apply(object)).toBeUndefined();
  }
  const home = tempFolder();
  const kubeconfig = JSON.parse(readFileSync(api.kubeconfig, 'utf8'));
  kubeconfig.contexts[0].context.namespace = NAMESPACE;
  writeFileSync(join(home, 'kubeconfig'), JSON.stringify(kubeconfig));
  const [cache, port, ownMetrics, metrics] = await freePorts(4);
  const redis = `127.0.0.1:${cache}`;
  const env = {
    KUBECONFIG: join(home, 'kubeconfig'),
    ARGOCD_FAKE_IN_CLUSTER: 'true',
    ARGOCD_GPG_ENABLED: 'false',
    ARGOCD_ASK_PASS_SOCK: join(home, 'ask-pass.sock'),
    ARGOCD_RECONCILIATION_TIMEOUT: poll,
    ARGOCD_RECONCILIATION_JITTER: '0s',
    // It loads the whole OpenAPI schema at each event of a CRD. Listing anew drops the backlog of those.
    ARGOCD_CLUSTER_CACHE_WATCH_RESYNC_DURATION: '60s',
    ARGOCD_EXEC_TIMEOUT: '10m',
  };
  await cluster.launch(
    ['redis-server', '--bind', '127.0.0.1', '--port', String(cache), '--save', ''],
    {},
    {},
    'Ready to accept',
  );
  await cluster.launch(
    'argocd-repo-server',
    {
      redis,
      port,
      address: '127.0.0.1',
      'metrics-port': ownMetrics,
      'disable-tls': true,
      'client-ca-path': '',
      parallelismlimit: 2,
    },
    env,
    'is listening',
  );
  await cluster.launch(
    'argocd-application-controller',
    {
      redis,
      'repo-server': `127.0.0.1:${port}`,
      'repo-server-plaintext': true,
      'repo-server-timeout-seconds': 600,
      'metrics-port': metrics,
      'persist-resource-health': true,
    },
    env,
    // It misses a change to argocd-cm before that, and then the root's waves go on only at each poll.
    'subscribed to settings updates',
  );
  cluster.standIns.others.push(() => reportStatus(api));
}

/** The commands of docs/argo-cd.md, on the cluster that Argo CD runs on. */
export function applyBootstrap(project: Project, cluster: Cluster, name = 'prod'): Promise<string> {
  return cluster.shell(
    `kubectl apply --server-side --field-manager=flotilla -f dist/${name}/bootstrap/argo-cd-settings/argocd-cm.yaml
     kubectl apply --server-side -f dist/${name}/bootstrap/project.yaml -f dist/${name}/bootstrap/root.yaml`,
    project.folder,
  );
}

/** What a webhook of the git host does. A hard refresh also renders every chart again. */
export async function refresh({ api }: Cluster, kind: 'normal' | 'hard' = 'normal'): Promise<void> {
  for (const application of await api.list(...APPLICATION)) {
    await api.patch(application, { metadata: { annotations: { 'argocd.argoproj.io/refresh': kind } } });
  }
}

export function findApplication({ api }: Cluster, name: string): Promise<any> {
  return api.find(...APPLICATION, name, NAMESPACE);
}

/** Why each Application is not yet idle, Synced and Healthy, at a revision if one is given. */
export async function unsettled({ api }: Cluster, revision?: string): Promise<string[]> {
  return (await api.list(...APPLICATION)).flatMap(({ metadata, operation, status = {} }) => {
    const { sync, health, operationState, conditions = [], resources = [] } = status;
    const isBusy = operation || metadata.deletionTimestamp || metadata.annotations?.['argocd.argoproj.io/refresh'];
    const isCurrent = revision === undefined || sync?.revision === revision;
    if (!isBusy && isCurrent && sync?.status === 'Synced' && health?.status === 'Healthy') return [];
    const odd = resources
      .filter((one: any) => !one.hook && (one.status !== 'Synced' || (one.health?.status ?? 'Healthy') !== 'Healthy'))
      .map((one: any) => `${one.kind}/${one.name} ${one.status} ${one.health?.status ?? ''}`);
    const notes = [
      sync?.status,
      health?.status,
      operationState?.message,
      ...conditions.map(({ message }: any) => message),
    ];
    return `${metadata.name}: ${[...notes, ...odd.slice(0, 3)].join('; ').slice(0, 900)}`;
  });
}

/** What keeps a cluster's Applications from being those of the tree on disk, settled at a revision. */
export function pendingOf(
  project: Project,
  cluster: Cluster,
  revision?: string,
  name = 'prod',
): () => Promise<string[]> {
  const files = readdirSync(join(project.folder, 'dist', name, 'applications'));
  const wanted = ['flotilla.yaml', ...files].map((file) => `${name}.${file.replace(/\.yaml$/, '')}`);
  return async () => {
    const all = await cluster.api.list(...APPLICATION);
    const names = all.map(({ metadata }) => metadata.name).filter((one) => one.startsWith(`${name}.`));
    return [
      ...wanted.filter((one) => !names.includes(one)).map((one) => `no Application ${one}`),
      ...names.filter((one) => !wanted.includes(one)).map((one) => `${one} is still there`),
      ...(await unsettled(cluster, revision)),
    ];
  };
}
