import type { Reporter } from '../../base/diagnostics';
import { mapAt, stringAt, stringsIn, valueAt } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { isBuiltInGroup } from '../../kernel/built-in-apis';
import type { NetworkPolicySettings, PodGroup } from '../../kernel/common-props';
import {
  apiOf,
  describeObject,
  groupOf,
  HELM_RELEASE,
  type KubernetesObject,
  podTemplateOf,
  type StringMap,
} from '../../kernel/kubernetes';
import type { Entry } from '../../kernel/model';
import { type LabelSelector, selects } from '../../kernel/selectors';
import { isIngressOrRoute, isRoute, servicesBehind } from '../web/backends';
import { covers, mentions, type Target, type TrafficMap } from './traffic-map';

const LABEL_VALUE = '[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?';
const LABEL = new RegExp(`^([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?${LABEL_VALUE}=(${LABEL_VALUE})?$`);

/** Prometheus and Fluentd act on these objects, so they imply no traffic from a user's pod. */
const READ_BY_OURS = ['monitoring.coreos.com', 'logging.banzaicloud.io'];

/** The fields by which a custom resource shows that its operator runs pods for it. */
const POD_FIELDS = ['replicas', 'instances', 'image', 'podTemplate', 'nodeSelector'];

/** Some pods that an object starts. Their labels are absent where a chart or an operator chooses them. */
type Pods = PodGroup;

/** Reports settings that would allow nothing, or that the API server would refuse. */
export function checkPolicySettings(
  settings: NetworkPolicySettings,
  closed: ReadonlySet<string>,
  map: TrafficMap,
  report: Reporter,
): void {
  for (const list of ['exempt', 'clients'] as const) {
    for (const [index, { labels = {} }] of (settings[list] ?? []).entries()) {
      for (const [key, value] of Object.entries(labels)) {
        if (!LABEL.test(`${key}=${value}`)) report.at(list, index, 'labels', key).error('is not a Kubernetes label');
      }
    }
  }
  for (const [index, { namespace }] of (settings.exempt ?? []).entries()) {
    if (closed.has(namespace)) continue;
    const fix = didYouMean(namespace, closed) ?? 'remove it';
    report.at('exempt', index, 'namespace').warn('has no effect: this cluster does not close that namespace', fix);
  }
  const known = [...new Set(map.targets.map(({ address }) => address))].sort();
  for (const [index, { services }] of (settings.clients ?? []).entries()) {
    for (const [position, address] of services.entries()) {
      if (known.includes(address.split('.', 2).join('.'))) continue;
      report
        .at('clients', index, 'services', position)
        .warn(
          `has no effect: "${address}" is no Service that the policies can open`,
          `use one of: ${known.join(', ')}`,
        );
    }
  }
}

/**
 * Warns of traffic that the policies would block: pods that no NetworkPolicy allows traffic for, and callers of our
 * Services.
 */
export function checkCutOff(
  entries: readonly Entry[],
  closed: ReadonlyMap<string, ReadonlySet<Reporter>>,
  map: TrafficMap,
  exempt: readonly PodGroup[],
): void {
  const own = entries.filter(({ object, unit }) => unit.foreign && apiOf(object) === 'networking.k8s.io/NetworkPolicy');
  const isAllowed = (pods: Pods): boolean =>
    exempt.some((group) => mayCover(group, pods)) ||
    own.some(
      ({ object }) =>
        object.metadata.namespace === pods.namespace &&
        (!pods.labels || selects(mapAt(object, 'spec', 'podSelector') as LabelSelector, pods.labels)),
    );
  const { targets } = map;

  for (const { object, unit } of entries) {
    const pods = podsOf(object);
    if (pods && closed.get(pods.namespace)?.has(unit.report) === false && !isAllowed(pods)) {
      unit.report.warn(
        `the network policies close namespace ${pods.namespace}, so the pods of ${describeObject(object)} get DNS and no other traffic`,
        'list them under common.networkPolicies.exempt, add a NetworkPolicy for them, or move them to another namespace',
      );
    }
    if (!unit.foreign || isReadByOurs(object)) continue;
    const isIngress = isIngressOrRoute(object);
    const texts = isIngress
      ? servicesBehind(object).map(({ service, namespace }) => `${service}.${namespace}`)
      : stringsIn(object);
    const caller = isIngress ? controllerOf(object, map) : (pods ?? { namespace: object.metadata.namespace ?? '' });
    for (const target of targets.filter(({ address }) => texts.some((text) => mentions(text, address)))) {
      if (isAllowed(target.workload) || admits(map, target, caller)) continue;
      unit.report.warn(
        `${describeObject(object)} names Service ${target.address}, which the network policies close to ${isIngress ? 'its controller' : 'it'}`,
        'list the calling pods and the Service under common.networkPolicies.clients',
      );
    }
  }
}

function mayCover(group: PodGroup, pods: Pods): boolean {
  return pods.labels ? covers(group, pods) : group.namespace === pods.namespace;
}

/** An unknown caller is taken to be whichever client the user has listed. */
function admits(map: TrafficMap, { workload, listener }: Target, caller: Pods | undefined): boolean {
  return map.callersOf(workload, listener).some((peer) => {
    if (typeof peer === 'string') return true;
    // Pods with unknown labels are assumed not to belong to a component.
    if ('name' in peer) return caller !== undefined && covers(peer, caller);
    return caller === undefined || mayCover(peer, caller);
  });
}

function controllerOf(ingress: KubernetesObject, { workloads }: TrafficMap): Pods | undefined {
  const controllers = workloads.filter(({ ingressClass }) => ingressClass !== undefined);
  // Each Gateway of ours is named after its class.
  const wanted = stringAt(ingress, 'spec', ...(isRoute(ingress) ? ['parentRefs', 0, 'name'] : ['ingressClassName']));
  return controllers.find(({ ingressClass }) => (wanted ?? ingressClass) === ingressClass);
}

function podsOf(object: KubernetesObject): Pods | undefined {
  const { namespace = 'default' } = object.metadata;
  if (apiOf(object) === HELM_RELEASE) {
    return { namespace: stringAt(object, 'spec', 'targetNamespace') ?? namespace };
  }
  if (!isBuiltInGroup(groupOf(object))) {
    return POD_FIELDS.some((field) => valueAt(object, 'spec', field) !== undefined) ? { namespace } : undefined;
  }
  const template = podTemplateOf(object);
  if (!template || valueAt(template, 'spec', 'hostNetwork')) return undefined;
  return { namespace, labels: mapAt(template, 'metadata', 'labels') as StringMap };
}

function isReadByOurs(object: KubernetesObject): boolean {
  return READ_BY_OURS.includes(groupOf(object)) || /datasource/.test(Object.keys(object.metadata.labels ?? {}).join());
}
