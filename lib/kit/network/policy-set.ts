import type { Construct } from 'constructs';
import type { Reporter } from '../../base/diagnostics';
import type { JsonObject } from '../../base/json';
import type { NetworkPolicySettings } from '../../kernel/common-props';
import { environmentOf, reporterFor } from '../../kernel/environment';
import { BUILT_IN_NAMESPACES, HELM_RELEASE, type StringMap } from '../../kernel/kubernetes';
import type { Entry } from '../../kernel/model';
import { addCheck } from '../../kernel/phases';
import { type BuiltCluster, defineRegistry } from '../../kernel/registry';
import { addShared } from '../../kernel/shared-units';
import { servicesOf } from '../services';
import { checkCutOff, checkPolicySettings } from './cut-off';
import { CALLS, DEFAULT_DENY, DNS_POLICY, NETWORK_POLICIES_UNIT, UNENFORCED } from './names';
import type { Traffic } from './traffic';
import { TrafficMap, type Workload } from './traffic-map';

const API_SERVER_PORTS = [443, 6443];

/** To any address, since a node-local cache is not a pod, and distributions label their DNS pods differently. */
const DNS = [{ ports: ['TCP', 'UDP'].map((protocol) => ({ port: 53, protocol })) }];

/** cert-manager runs one such pod beside each Certificate that it validates over HTTP. What it serves is public. */
const ACME_SOLVER = { 'acme.cert-manager.io/http01-solver': 'true' };
const ACME_CHALLENGES = [{ ports: [{ port: 8089, protocol: 'TCP' }] }];

/**
 * These kinds wait for the policies. Otherwise a Helm hook could start, and fail, with only the default deny in place.
 */
const STARTS_PODS = [HELM_RELEASE, 'apps/Deployment', 'batch/CronJob'];

interface Rules {
  readonly ingress?: readonly JsonObject[];
  readonly egress?: readonly JsonObject[];
}

const WORKLOADS = defineRegistry<{ readonly workload: Workload; readonly report: Reporter }>('flotilla/traffic');
const SETTINGS = defineRegistry<NetworkPolicySettings>('flotilla/network-policy-settings');

/** Adds a NetworkPolicy for each group of pods, and a default deny to each of their namespaces. */
export function addPolicies(scope: Construct, traffic: readonly Traffic[]): void {
  const { common, report } = environmentOf(scope);
  const { networkPolicies: settings } = common;
  if (settings) SETTINGS.add(scope, settings);
  addCheck(scope, checkPolicies, { once: 'flotilla/network-policies' });
  for (const declared of traffic) {
    const { name, namespace, labels } = declared;
    // Pods that we do not know run there, and the cluster cannot do without some of them.
    if (BUILT_IN_NAMESPACES.includes(namespace)) continue;
    if (!declared.leavesNamespaceOpen) denyByDefault(scope, namespace);
    const workload = workloadOf(scope, declared);
    WORKLOADS.add(scope, { workload, report });
    addPolicy(scope, namespace, `flotilla-${name}`, labels, (cluster) => {
      const map = trafficMapOf(cluster);
      const { ingress, egress } = map.rulesOf(workload);
      const isClosed = map.workloads.some((one) => one.namespace === namespace && !one.leavesNamespaceOpen);
      return { ingress, egress: isClosed ? egress : [...DNS, ...egress] };
    });
  }
}

/** Adds a NetworkPolicy that admits only the declared callers to each group of pods that listens. */
export function addGuards(scope: Construct, traffic: readonly Traffic[]): void {
  const { networkPolicies: settings } = environmentOf(scope).common;
  if (settings) SETTINGS.add(scope, settings);
  for (const declared of traffic.filter(({ listens }) => listens)) {
    const { name, namespace, labels } = declared;
    const workload = workloadOf(scope, declared);
    const rules = (cluster: BuiltCluster): Rules => ({ ingress: trafficMapOf(cluster).rulesOf(workload).ingress });
    addPolicy(scope, namespace, `flotilla-${name}`, labels, rules, ['Ingress']);
  }
}

function workloadOf(scope: Construct, traffic: Traffic): Workload {
  const { apiServerPorts = API_SERVER_PORTS } = environmentOf(scope).common.networkPolicies ?? {};
  return { ...traffic, apiServerPorts, monitored: servicesOf(scope).metrics !== undefined };
}

function trafficMapOf(cluster: BuiltCluster): TrafficMap {
  const clients = [...new Set(cluster.all(SETTINGS))].flatMap((settings) => settings.clients ?? []);
  const theirCalls = clients.flatMap(({ services, ...caller }) =>
    services
      .map((address) => address.split('.'))
      .map(([service = '', namespace = '']) => ({ caller, service: { service, namespace } })),
  );
  const workloads = [
    ...cluster.all(WORKLOADS).map(({ workload }) => workload),
    ...cluster.all(UNENFORCED).flatMap((traffic) => traffic().map((one) => workloadOf(cluster.chart, one))),
  ];
  return new TrafficMap(workloads, [...theirCalls, ...cluster.all(CALLS)]);
}

function checkPolicies(entries: readonly Entry[], cluster: BuiltCluster): void {
  const owners = new Map<string, Set<Reporter>>();
  const names = new Set<string>();
  for (const { workload, report } of cluster.all(WORKLOADS)) {
    const { name, namespace } = workload;
    if (!workload.leavesNamespaceOpen)
      owners.set(namespace, (owners.get(namespace) ?? new Set<Reporter>()).add(report));
    if (names.has(`${namespace}/${name}`)) {
      report.error(`the traffic of ${name} in namespace ${namespace} is declared twice`, 'rename one declaration');
    }
    names.add(`${namespace}/${name}`);
  }
  const map = trafficMapOf(cluster);
  const all = [...new Set(cluster.all(SETTINGS))];
  const report = reporterFor(cluster.chart).at('common', 'networkPolicies');
  for (const settings of all) checkPolicySettings(settings, new Set(owners.keys()), map, report);
  const exempt = all.flatMap((settings) => settings.exempt ?? []);
  checkCutOff(entries, owners, map, exempt);
}

function denyByDefault(scope: Construct, namespace: string): void {
  addPolicy(scope, namespace, DEFAULT_DENY, undefined, () => ({}));
  addPolicy(scope, namespace, DNS_POLICY, undefined, () => ({ egress: DNS }));
  if (servicesOf(scope).ingress) {
    addPolicy(scope, namespace, 'flotilla-acme-solver', ACME_SOLVER, () => ({ ingress: ACME_CHALLENGES }));
  }
  const { exempt = [] } = environmentOf(scope).common.networkPolicies ?? {};
  for (const [index, { labels }] of exempt.filter((group) => group.namespace === namespace).entries()) {
    addPolicy(scope, namespace, `flotilla-exempt-${index + 1}`, labels, () => ({ ingress: [{}], egress: [{}] }));
  }
}

function addPolicy(
  scope: Construct,
  namespace: string,
  name: string,
  matchLabels: StringMap | undefined,
  rules: (cluster: BuiltCluster) => Rules,
  policyTypes = ['Ingress', 'Egress'],
): void {
  const { units } = environmentOf(scope);
  if (units && !units.includes(NETWORK_POLICIES_UNIT)) return;
  const spec = { podSelector: { matchLabels }, policyTypes };
  addShared(
    scope,
    { name: NETWORK_POLICIES_UNIT, admits: policyTypes.includes('Egress') ? STARTS_PODS : undefined },
    { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: { name, namespace }, spec },
    (cluster) => {
      const { ingress, egress } = rules(cluster);
      return { spec: { ingress: ingress?.length ? ingress : undefined, egress: egress?.length ? egress : undefined } };
    },
  );
}
