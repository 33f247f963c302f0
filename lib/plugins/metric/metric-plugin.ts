import type { Construct } from 'constructs';
import { Addon, type AddonRules, ENDPOINTS, environmentOf, listAt, type Reporter } from '../../addon';
import { choosesBitnami } from '../../components/bitnami';
import { PROMETHEUS_CHART } from '../../components/bitnami-prometheus/chart';
import { BitnamiPrometheus } from '../../components/bitnami-prometheus/prometheus';
import { BITNAMI_THANOS, BitnamiThanos } from '../../components/bitnami-thanos/thanos';
import {
  clusterNameOf,
  HUB_NAMESPACE,
  kuratorNaming,
  kuratorReleaseName,
  overridesOf,
  refuseSecretValues,
} from '../../components/kurator/fleet-part';
import { MemberPrometheus } from '../../components/member-prometheus/prometheus';
import { type ThanosOptions, thanosQueryUrl } from '../../components/thanos/hub';
import { useThanosTls } from '../../components/thanos/mutual-tls';
import { objectStoreIdentity, useObjectStore } from '../../components/thanos/object-store';
import { LOCAL_SIDECAR, PROMETHEUS_NAMESPACE, SIDECAR_PORT, SIDECAR_SERVICE } from '../../components/thanos/sidecar';
import { Thanos } from '../../components/thanos/thanos';
import type { MetricPart, MetricPluginProps } from './props';

const MEMBERS_NAMED = 5;

/** One cluster's part of fleet-wide metrics: Prometheus with a Thanos sidecar on a member, Thanos on the hub. */
export class MetricPlugin extends Addon {
  static readonly rules: AddonRules<MetricPart, 'metric'> = {
    key: 'metric',
    schema: 'MetricPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 90 },
    check({ thanos }, report) {
      const { content, s3 } = thanos.objectStoreConfig;
      if (content && s3) report.at('thanos', 'objectStoreConfig').error('has both content and s3', 'remove one');
      const instead = { objstoreConfig: 'give it as objectStoreConfig.content' };
      refuseSecretValues(thanos.extraArgs, instead, report.at('thanos', 'extraArgs'));
    },
    offers: (part) => (part.role === 'member' ? {} : { fleetMetrics: { queryUrl: thanosUrlOf(part) } }),
  };

  /** On the hub, where Thanos answers queries from inside the cluster. */
  endpoint?: string;

  constructor(scope: Construct, id: string, props: MetricPluginProps) {
    super(scope, id);
    this.assemble(MetricPlugin.rules, props, ({ report }) => {
      const { role = 'both', thanos, prometheus = {} } = props;
      const { charts } = environmentOf(this);
      const identity = objectStoreIdentity(thanos.objectStoreConfig);
      const secretIn = (namespace: string): string =>
        useObjectStore(this, namespace, thanos.objectStoreConfig, report.at('thanos', 'objectStoreConfig'));
      const tlsSecretIn = (namespace: string): string | undefined =>
        hasMutualTls(props, clusterNameOf(this, props)) ? useThanosTls(this, namespace, report) : undefined;
      if (role !== 'hub') {
        const isBitnami = choosesBitnami(PROMETHEUS_CHART, props, prometheus.chart, charts);
        new (isBitnami ? BitnamiPrometheus : MemberPrometheus)(this, {
          cluster: clusterNameOf(this, props),
          objectStoreSecret: secretIn(PROMETHEUS_NAMESPACE),
          identity,
          exposed: role === 'member',
          tlsSecret: tlsSecretIn(PROMETHEUS_NAMESPACE),
          nodeExporter: prometheus.nodeExporter?.enabled ?? false,
          kubeStateMetrics: prometheus.kubeStateMetrics?.enabled ?? false,
          releaseName: kuratorNaming(this, props, PROMETHEUS_NAMESPACE, 'prometheus').releaseName,
          overrides: overridesOf(prometheus),
        });
      }
      if (role === 'member') return;
      const names = thanosNames(props);
      const isBitnami = choosesBitnami(BITNAMI_THANOS, props, thanos.chart, charts);
      new (isBitnami ? BitnamiThanos : Thanos)(this, {
        ...names,
        ...this.sidecars(props, isBitnami ? 'stores' : 'additionalStores', report),
        objectStoreSecret: secretIn(names.namespace),
        identity,
        tlsSecret: tlsSecretIn(names.namespace),
      });
      this.endpoint = thanosQueryUrl(names);
      ENDPOINTS.add(this, { name: 'thanos', url: this.endpoint, access: 'cluster' });
    });
  }

  /** `storesKey` is where the chart takes the user's own addresses, under `query`. */
  private sidecars(part: MetricPart, storesKey: string, report: Reporter): Pick<ThanosOptions, 'stores' | 'discovers'> {
    const { role = 'both', sidecarAddresses = {}, members = [] } = part;
    const local = role === 'both' ? clusterNameOf(this, part) : undefined;
    const missing = members.filter((name) => name !== local && !Object.hasOwn(sidecarAddresses, name));
    if (missing.length > 0 && listAt(part.thanos.extraArgs, 'query', storesKey).length === 0) {
      const more = missing.length > MEMBERS_NAMED ? ` and ${missing.length - MEMBERS_NAMED} more` : '';
      report
        .at('sidecarAddresses')
        .warn(
          `has no address for ${missing.slice(0, MEMBERS_NAMED).join(', ')}${more}, so Thanos misses the last hours of their data`,
          `give the address of each member's Service ${PROMETHEUS_NAMESPACE}/${SIDECAR_SERVICE} here, or in thanos.extraArgs.query.${storesKey}`,
        );
    }
    const remote = Object.entries(sidecarAddresses)
      .filter(([name]) => name !== local)
      .map(([, address]) => (/:\d+$/.test(address) ? address : `${address}:${SIDECAR_PORT}`));
    return { stores: [...(local ? [LOCAL_SIDECAR] : []), ...remote.sort()], discovers: missing.length > 0 };
  }
}

/** A hub whose only member is itself has no sidecar that is reached from outside. */
function hasMutualTls(
  { sidecarAuth, role = 'both', members = [], sidecarAddresses = {} }: MetricPart,
  own: string,
): boolean {
  const hasRemote = role !== 'both' || [...members, ...Object.keys(sidecarAddresses)].some((name) => name !== own);
  return sidecarAuth !== 'none' && hasRemote;
}

function thanosNames(part: MetricPart): Pick<ThanosOptions, 'namespace' | 'releaseName' | 'overrides'> {
  const { namespace = HUB_NAMESPACE, thanos } = part;
  const releaseName = kuratorReleaseName(part, namespace, 'thanos');
  return { namespace, releaseName, overrides: overridesOf(thanos) };
}

export function thanosUrlOf(part: MetricPart): string {
  return thanosQueryUrl(thanosNames(part));
}
