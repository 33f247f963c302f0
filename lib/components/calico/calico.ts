import { Construct } from 'constructs';
import {
  addSizing,
  ensureNamespace,
  guardPodNetwork,
  type IngressOverride,
  type JsonObject,
  type KubernetesObject,
  LOGIN_PORT,
  LOGIN_PROXY_LABELS,
  POD_RANGE_CHANGE,
  PRIVILEGED_LABELS,
  Release,
  type ReleaseOverrides,
  SERVICE_PROXY_CHANGE,
  servicesOf,
  Unit,
  valueAt,
  WebEndpoint,
} from '../../addon';
import {
  CALICO_CRDS_CHART,
  CALICO_CRDS_FACTS,
  CALICO_NAMESPACE,
  TIGERA_CHART,
  TIGERA_NAMESPACE,
  tigeraFacts,
} from './chart';
import { addCalicoMonitors, TYPHA_METRICS } from './monitors';
import { CALICO_SIZING } from './sizing';
import { type CalicoSettings, tigeraValues } from './values';

const WHISKER_PORT = 8081;

export interface CalicoOptions extends CalicoSettings {
  readonly overrides?: ReleaseOverrides;
  readonly crds?: ReleaseOverrides;
  readonly ingress?: IngressOverride;
}

/** Calico: its CRDs, and the operator that runs it. */
export class Calico extends Construct {
  constructor(scope: Construct, options: CalicoOptions) {
    super(scope, 'calico');
    addSizing(this, CALICO_SIZING);
    const { overrides, crds, whisker } = options;
    const network = !options.policyOnly;
    const namespace = TIGERA_NAMESPACE;
    for (const name of [namespace, CALICO_NAMESPACE]) ensureNamespace(this, name, { labels: PRIVILEGED_LABELS });

    const { repository, version } = overrides?.chart ?? {};
    new Release(new Unit(this, 'calico-crds', { network }), 'calico-crds', {
      ...CALICO_CRDS_FACTS,
      namespace,
      chart: CALICO_CRDS_CHART,
      overrides: { values: crds?.values, chart: { repository, version, ...crds?.chart } },
    });

    const unit = new Unit(this, 'calico', { network });
    guardPodNetwork(unit, 'calico');
    new Release(unit, 'tigera-operator', {
      ...tigeraFacts(whisker, options.directApi !== undefined),
      namespace,
      chart: TIGERA_CHART,
      values: tigeraValues(options),
      overrides,
      guarded: {
        'installation.calicoNetwork.ipPools': POD_RANGE_CHANGE,
        'installation.cni.type': POD_RANGE_CHANGE,
        'installation.calicoNetwork.linuxDataplane': SERVICE_PROXY_CHANGE,
      },
    });
    const typhaPort = valueAt(overrides?.values, 'installation', 'typhaMetricsPort');
    if (typeof typhaPort === 'number') {
      unit.makesAtRunTime({ kind: 'Service', namespace: CALICO_NAMESPACE, name: TYPHA_METRICS, ports: [typhaPort] });
    }
    if (whisker) this.addWhisker(unit, options.ingress);
    addCalicoMonitors(this, typeof typhaPort === 'number');
  }

  private addWhisker(calico: Unit, override: IngressOverride | undefined): void {
    const namespace = CALICO_NAMESPACE;
    calico.makesAtRunTime({ kind: 'Service', namespace, name: 'whisker', ports: [WHISKER_PORT] });
    const { host, callerNamespace } = new WebEndpoint(this, 'whisker', {
      namespace,
      service: 'whisker',
      port: WHISKER_PORT,
      override,
      title: 'Calico Whisker',
      policyKey: 'whisker',
    });
    if (!host) return;
    const hasLogin = servicesOf(this).auth?.type !== 'none' && !override?.disableAuth;
    const access = new Unit(this, 'whisker-access', { after: ['calico'], holdsData: false }).add(
      whiskerAccess(callerNamespace, hasLogin),
    );
    if (callerNamespace === namespace) access.add(loginProxyAccess());
  }
}

/** Only the user's own ingress-nginx asks for a login from a namespace that we do not know. */
const ANY_NGINX = { namespaceSelector: 'all()', selector: "app.kubernetes.io/name contains 'nginx'" };

/**
 * The operator closes Whisker to all traffic in the tier `calico-system`, which no Kubernetes NetworkPolicy can open.
 * This is the stored form of the policy, since `projectcalico.org/v3` is served only some time after the release is ready.
 */
function whiskerAccess(callerNamespace: string | undefined, hasLogin: boolean): KubernetesObject {
  const source = callerNamespace
    ? { namespaceSelector: `projectcalico.org/name == '${callerNamespace}'` }
    : hasLogin
      ? ANY_NGINX
      : undefined;
  return tierPolicy('whisker-access', {
    selector: "k8s-app == 'whisker'",
    types: ['Ingress'],
    ingress: [{ action: 'Allow', protocol: 'TCP', source, destination: { ports: [WHISKER_PORT] } }],
  });
}

/** Whisker's login proxy runs in the operator's namespace, whose tier is evaluated before any NetworkPolicy. */
function loginProxyAccess(): KubernetesObject {
  return tierPolicy('whisker-login', {
    selector: Object.entries(LOGIN_PROXY_LABELS)
      .map(([key, value]) => `${key} == '${value}'`)
      .join(' && '),
    types: ['Ingress', 'Egress'],
    ingress: [{ action: 'Allow', protocol: 'TCP', destination: { ports: [LOGIN_PORT] } }],
    egress: [
      { action: 'Allow', protocol: 'TCP', destination: { ports: [53, WHISKER_PORT] } },
      { action: 'Allow', protocol: 'UDP', destination: { ports: [53] } },
    ],
  });
}

function tierPolicy(name: string, spec: JsonObject): KubernetesObject {
  const tier = 'calico-system';
  return {
    apiVersion: 'crd.projectcalico.org/v1',
    kind: 'NetworkPolicy',
    metadata: { name: `${tier}.${name}`, namespace: CALICO_NAMESPACE, labels: { 'projectcalico.org/tier': tier } },
    spec: { tier, order: 10, ...spec },
  };
}
