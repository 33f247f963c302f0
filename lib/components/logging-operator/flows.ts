import type { Construct } from 'constructs';
import { type JsonObject, type KubernetesObject, named, servicesOf } from '../../addon';
import { LOGGING_API, LOGGING_NAMESPACE } from './chart';
import { JSON_FIELDS, VALID_TEXT } from './json-lines';
import { DEDOT, HAPROXY_LINES, NGINX_LINES } from './parsers';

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
  /** What its lines are, where we know. */
  readonly holds?: 'json' | 'requests';
  readonly parsers?: readonly JsonObject[];
  /** The start of its indexes' names in OpenSearch. */
  readonly indexPrefix: string;
  readonly lokiLabel: string;
}

const CONTROLLERS = [
  {
    controller: 'nginx',
    key: 'ingressNginx',
    pods: 'ingress-nginx',
    parsers: NGINX_LINES,
    indexPrefix: 'ingress-controller',
  },
  {
    controller: 'haproxy',
    key: 'ingressHaproxy',
    pods: 'kubernetes-ingress',
    parsers: HAPROXY_LINES,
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

/** Of every flow that a cluster can have. */
export const INDEX_PREFIXES = [
  ...new Set(['kubernetes', 'infra', ...[...CONTROLLERS, ...TAILER_FLOWS].map((flow) => flow.indexPrefix)]),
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
      : [
          {
            ...flow,
            holds: 'requests' as const,
            name,
            namespace,
            labels,
            match: () => [{ select: { labels } }],
            lokiLabel: name,
          },
        ];
  });
  const clusterFlow = (name: 'kubernetes' | 'infra', match: LogFlow['match'], holds?: 'json'): LogFlow => ({
    key: name,
    name,
    namespace: LOGGING_NAMESPACE,
    clusterWide: true,
    match,
    holds,
    indexPrefix: name,
    lokiLabel: name,
  });
  const flowsOfTheirOwn = [
    ...controllers,
    ...['host-tailer', 'event-tailer'].map((name) => ({ namespace: LOGGING_NAMESPACE, labels: named(name) })),
  ].map(({ namespace, labels }) => ({ exclude: { namespaces: [namespace], labels } }));
  return [
    clusterFlow('kubernetes', (namespaces) => [{ exclude: { namespaces } }, { select: {} }], 'json'),
    clusterFlow('infra', (namespaces) => [...flowsOfTheirOwn, { select: { namespaces } }]),
    ...controllers,
    ...TAILER_FLOWS,
  ];
}

/** The last filters of a flow, unless its store needs others. */
export function lastFilters({ holds }: LogFlow): JsonObject[] {
  return holds === 'json' ? [JSON_FIELDS] : [];
}

/** A flow without its `spec.match`, which depends on the rest of the cluster. */
export function flowObject(
  { name, namespace, clusterWide, parsers = [] }: LogFlow,
  last: readonly JsonObject[],
): KubernetesObject {
  return {
    apiVersion: LOGGING_API,
    kind: clusterWide ? 'ClusterFlow' : 'Flow',
    metadata: { name, namespace },
    spec: {
      filters: [DEDOT, VALID_TEXT, ...parsers, ...last],
      [clusterWide ? 'globalOutputRefs' : 'localOutputRefs']: [name],
    },
  };
}
