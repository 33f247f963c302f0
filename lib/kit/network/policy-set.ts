import type { Construct } from 'constructs';
import type { Reporter } from '../../base/diagnostics';
import { type JsonObject, later } from '../../base/json';
import { ChartState } from '../../kernel/chart-state';
import type { NetworkPolicySettings } from '../../kernel/common-props';
import { environmentOf, reporterFor } from '../../kernel/environment';
import { BUILT_IN_NAMESPACES, HELM_RELEASE, type StringMap } from '../../kernel/kubernetes';
import { sharedUnit } from '../../kernel/unit';
import { checkCutOff, checkPolicySettings } from './cut-off';
import { DEFAULT_DENY, DNS_POLICY, NETWORK_POLICIES_UNIT } from './policies';
import type { Traffic } from './traffic';
import { TrafficMap } from './traffic-map';

const API_SERVER_PORTS = [443, 6443];

/** To any address, since a node-local cache is no pod, and distributions label their DNS pods differently. */
const DNS = [{ ports: ['TCP', 'UDP'].map((protocol) => ({ port: 53, protocol })) }];

/** cert-manager runs one beside each Certificate that it proves over HTTP. What it serves is public. */
const ACME_SOLVER = { 'acme.cert-manager.io/http01-solver': 'true' };
const ACME_CHALLENGES = [{ ports: [{ port: 8089, protocol: 'TCP' }] }];

/** What starts pods waits for the policies, or a hook would first fail in a namespace that is already closed. */
const STARTS_PODS = [HELM_RELEASE, 'apps/Deployment', 'batch/CronJob'];

const sets = (): { own?: PolicySet } => ({});

/** The network policies of one chart. */
export class PolicySet {
  static of(scope: Construct): PolicySet {
    const state = ChartState.of(scope);
    const slot = state.slot(sets);
    slot.own ??= new PolicySet(state);
    return slot.own;
  }

  readonly map = new TrafficMap();
  /** The closed namespaces, each with the modules that have declared traffic in it. */
  private readonly closed = new Map<string, Set<Reporter>>();
  private readonly settings = new Set<NetworkPolicySettings>();

  private constructor({ checks, chart }: ChartState) {
    checks.push((entries) => {
      const namespaces = new Set(this.closed.keys());
      const report = reporterFor(chart).at('common', 'networkPolicies');
      for (const settings of this.settings) checkPolicySettings(settings, namespaces, this.map, report);
      const exempt = [...this.settings].flatMap((settings) => settings.exempt ?? []);
      checkCutOff(entries, this.closed, this.map, exempt);
    });
  }

  add(scope: Construct, traffic: readonly Traffic[]): void {
    const { common, services, report } = environmentOf(scope);
    const { networkPolicies: settings } = common;
    if (settings) this.adopt(settings);
    for (const declared of traffic) {
      const { name, namespace, labels } = declared;
      // Others' pods run there, and the cluster cannot do without some of them.
      if (BUILT_IN_NAMESPACES.includes(namespace)) continue;
      if (!this.closed.has(namespace)) this.close(scope, namespace);
      this.closed.set(namespace, (this.closed.get(namespace) ?? new Set<Reporter>()).add(report));
      const apiServerPorts = settings?.apiServerPorts ?? API_SERVER_PORTS;
      const party = { ...declared, apiServerPorts, monitored: services.metrics !== undefined };
      this.map.parties.push(party);
      addPolicy(scope, namespace, `flotilla-${name}`, labels, () => this.map.rulesOf(party));
    }
  }

  private adopt(settings: NetworkPolicySettings): void {
    if (this.settings.has(settings)) return;
    this.settings.add(settings);
    for (const { services, ...caller } of settings.clients ?? []) {
      for (const [service = '', namespace = ''] of services.map((address) => address.split('.'))) {
        this.map.calls.push({ caller, service: { service, namespace } });
      }
    }
  }

  private close(scope: Construct, namespace: string): void {
    const { common, services } = environmentOf(scope);
    addPolicy(scope, namespace, DEFAULT_DENY, undefined, () => ({}));
    addPolicy(scope, namespace, DNS_POLICY, undefined, () => ({ egress: DNS }));
    if (services.ingress) {
      addPolicy(scope, namespace, 'flotilla-acme-solver', ACME_SOLVER, () => ({ ingress: ACME_CHALLENGES }));
    }
    const exempt = common.networkPolicies?.exempt?.filter((group) => group.namespace === namespace) ?? [];
    for (const [index, { labels }] of exempt.entries()) {
      addPolicy(scope, namespace, `flotilla-exempt-${index + 1}`, labels, () => ({ ingress: [{}], egress: [{}] }));
    }
  }
}

function addPolicy(
  scope: Construct,
  namespace: string,
  name: string,
  matchLabels: StringMap | undefined,
  rules: () => { ingress?: readonly JsonObject[]; egress?: readonly JsonObject[] },
): void {
  const { units } = environmentOf(scope);
  if (units && !units.includes(NETWORK_POLICIES_UNIT)) return;
  const spec = later((): JsonObject => {
    const { ingress, egress } = rules();
    return {
      podSelector: { matchLabels },
      policyTypes: ['Ingress', 'Egress'],
      ingress: ingress?.length ? ingress : undefined,
      egress: egress?.length ? egress : undefined,
    };
  });
  sharedUnit(scope, NETWORK_POLICIES_UNIT, { admits: STARTS_PODS }).add({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name, namespace },
    spec,
  });
}
