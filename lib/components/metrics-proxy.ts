import type { Construct } from 'constructs';
import {
  environmentOf,
  type JsonObject,
  type KubernetesObject,
  LINUX_NODES,
  named,
  type Relabeling,
  type Scrape,
  type StringMap,
  TOLERATE_ALL,
  useImage,
  usePullSecrets,
} from '../addon';

const IMAGE = 'quay.io/brancz/kube-rbac-proxy:v0.22.1';

/** Metrics that a pod on the host's network serves on loopback alone. */
export interface LoopbackMetrics {
  /** Of the monitor and the job. */
  readonly name: string;
  readonly namespace: string;
  readonly podLabels: StringMap;
  readonly port: number;
  readonly relabelings?: readonly Relabeling[];
}

/** Never the program's own port, which it must be able to take on every address if a user tells it to. */
const proxyPortOf = ({ port }: LoopbackMetrics): number => port + 10_000;
const serviceOf = ({ name }: LoopbackMetrics): string => `${name}-metrics-proxy`;

export function proxiedScrape(source: LoopbackMetrics): Scrape {
  const { name, relabelings = [] } = source;
  return {
    name,
    of: 'services',
    labels: named(serviceOf(source)),
    port: 'metrics',
    authenticated: true,
    relabelings: [{ targetLabel: 'job', replacement: name }, ...relabelings],
  };
}

/**
 * Serves those metrics on every node, to the accounts that may `get` the URL `/metrics`. It is no sidecar, so that the pod
 * network never waits for it. Each Service selects the program's own pods, which have the proxy's address: targets then
 * carry those pods' names, and exist only on the nodes where they run.
 */
export function metricsProxy(
  scope: Construct,
  name: string,
  namespace: string,
  sources: readonly LoopbackMetrics[],
): KubernetesObject[] {
  const labels = named(name);
  const metadata = { name, namespace, labels };
  const image = useImage(scope, IMAGE).reference;
  const pod = {
    serviceAccountName: name,
    hostNetwork: true,
    priorityClassName: environmentOf(scope).common.priorityClassName,
    nodeSelector: LINUX_NODES,
    tolerations: TOLERATE_ALL,
    imagePullSecrets: usePullSecrets(scope, namespace),
    securityContext: { runAsNonRoot: true, runAsUser: 65532, seccompProfile: { type: 'RuntimeDefault' } },
    containers: sources.map((source) => containerOf(source, image)),
  };
  // Not through kube(): on many clusters this would be the only reason to load it.
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name, labels },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'system:auth-delegator' },
      subjects: [{ kind: 'ServiceAccount', name, namespace }],
    },
    {
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata,
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
    },
    ...sources.map((source) => ({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: serviceOf(source), namespace: source.namespace, labels: named(serviceOf(source)) },
      spec: { clusterIP: 'None', selector: source.podLabels, ports: [{ name: 'metrics', port: proxyPortOf(source) }] },
    })),
  ];
}

function containerOf(source: LoopbackMetrics, image: string): JsonObject {
  return {
    name: source.name,
    image,
    args: [
      `--secure-listen-address=:${proxyPortOf(source)}`,
      `--upstream=http://127.0.0.1:${source.port}/`,
      '--allow-paths=/metrics',
    ],
    ports: [{ containerPort: proxyPortOf(source) }],
    resources: { requests: { cpu: '10m', memory: '20Mi' } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
}
