import type { Construct } from 'constructs';
import { type JsonObject, type KubernetesObject, named, servicesOf } from '../../addon';
import { LOGGING_API, LOGGING_NAMESPACE } from './chart';
import { DEDOT, HAPROXY_LINES, JSON_LINES, NGINX_LINES } from './parsers';

export type FlowKey =
  'kubernetes' | 'infra' | 'ingressNginx' | 'ingressHaproxy' | 'audit' | 'events' | 'systemdCommon' | 'systemdEtcd';

/** One kind of logs. Its flow and its output share a name and a namespace. */
export interface LogFlow {
  /** Its field under `customOutputs`. */
  readonly key: FlowKey;
  readonly name: string;
  readonly namespace: string;
  /** It picks from every namespace. */
  readonly clusterWide?: boolean;
  /** Its `spec.match`, given the cluster's system namespaces. */
  readonly match: (namespaces: readonly string[]) => readonly JsonObject[];
  readonly parser?: JsonObject;
  /** The start of its indexes' names in OpenSearch. */
  readonly indexPrefix: string;
  readonly lokiLabel: string;
}

const CONTROLLERS = [
  {
    controller: 'nginx',
    key: 'ingressNginx',
    pods: 'ingress-nginx',
    parser: NGINX_LINES,
    indexPrefix: 'ingress-controller',
  },
  {
    controller: 'haproxy',
    key: 'ingressHaproxy',
    pods: 'kubernetes-ingress',
    parser: HAPROXY_LINES,
    indexPrefix: 'ingress-haproxy',
  },
] as const;

/** The operator labels a tailer's pods with its name and kind. */
function tailerFlow(key: FlowKey, name: string, instance: string, indexPrefix = name, lokiLabel = name): LogFlow {
  const match = () => [{ select: { labels: { 'app.kubernetes.io/instance': instance } } }];
  return { key, name, namespace: LOGGING_NAMESPACE, match, indexPrefix, lokiLabel };
}

const TAILER_FLOWS = [
  tailerFlow('audit', 'audit', 'audit-host-tailer'),
  tailerFlow('events', 'events', 'kubernetes-event-tailer'),
  tailerFlow('systemdCommon', 'systemd-common', 'systemd-common-host-tailer', 'systemd', 'systemd'),
  tailerFlow('systemdEtcd', 'systemd-etcd', 'systemd-etcd-host-tailer', 'systemd'),
];

/** The flows of a cluster. Every pod's logs are in exactly one. */
export function logFlows(scope: Construct): LogFlow[] {
  const { controllerNamespaces = {} } = servicesOf(scope).ingress ?? {};
  const controllers = CONTROLLERS.flatMap(({ controller, pods, ...flow }) => {
    const namespace = controllerNamespaces[controller];
    const name = `ingress-${controller}`;
    const labels = named(pods);
    return namespace === undefined
      ? []
      : [{ ...flow, name, namespace, labels, match: () => [{ select: { labels } }], lokiLabel: name }];
  });
  const clusterFlow = (name: 'kubernetes' | 'infra', match: LogFlow['match'], parser?: JsonObject): LogFlow => ({
    key: name,
    name,
    namespace: LOGGING_NAMESPACE,
    clusterWide: true,
    match,
    parser,
    indexPrefix: name,
    lokiLabel: name,
  });
  const flowsOfTheirOwn = [
    ...controllers,
    ...['host-tailer', 'event-tailer'].map((name) => ({ namespace: LOGGING_NAMESPACE, labels: named(name) })),
  ].map(({ namespace, labels }) => ({ exclude: { namespaces: [namespace], labels } }));
  return [
    clusterFlow('kubernetes', (namespaces) => [{ exclude: { namespaces } }, { select: {} }], JSON_LINES),
    clusterFlow('infra', (namespaces) => [...flowsOfTheirOwn, { select: { namespaces } }]),
    ...controllers,
    ...TAILER_FLOWS,
  ];
}

/** A flow without its `spec.match`, which depends on the rest of the cluster. */
export function flowObject({ name, namespace, clusterWide, parser }: LogFlow): KubernetesObject {
  return {
    apiVersion: LOGGING_API,
    kind: clusterWide ? 'ClusterFlow' : 'Flow',
    metadata: { name, namespace },
    spec: {
      filters: parser ? [DEDOT, parser] : [DEDOT],
      [clusterWide ? 'globalOutputRefs' : 'localOutputRefs']: [name],
    },
  };
}
