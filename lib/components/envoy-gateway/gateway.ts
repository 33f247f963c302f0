import { Construct } from 'constructs';
import {
  addFinalizer,
  addSizing,
  allowTraffic,
  type BuiltCluster,
  environmentOf,
  GATEWAY_API,
  GATEWAY_HOSTS,
  guardControllerLayout,
  Unit,
} from '../../addon';
import { gatewayName, ENVOY_NAMESPACE as namespace, proxyTraffic } from './chart';
import { type GatewayTls, hasTls, listenersOf, uncoveredHosts } from './listeners';
import { ENVOY_API, envoyProxyOf, type ProxyOptions } from './proxy';
import { ENVOY_PROXY_SIZING } from './sizing';

/** The Gateway API's limit. */
const MOST_LISTENERS = 64;

export interface GatewayOptions extends ProxyOptions {
  readonly tls: GatewayTls;
  /** The user's own. */
  readonly hosts: readonly string[];
}

/** One Gateway, with a class and proxies of its own. */
export class Gateway extends Construct {
  private readonly name: string;

  constructor(
    scope: Construct,
    private readonly options: GatewayOptions,
  ) {
    const { role, exposure, tls } = options;
    const name = gatewayName(role);
    super(scope, name);
    this.name = name;
    addSizing(this, ENVOY_PROXY_SIZING);
    const [apiVersion, metadata] = [`${GATEWAY_API}/v1`, { name, namespace }];
    const { group, version } = ENVOY_API;
    const unit = new Unit(this, name, { holdsData: false, needsAddress: exposure.type === 'LoadBalancer' })
      .add(envoyProxyOf(this, options, hasTls(tls)), {
        apiVersion,
        kind: 'GatewayClass',
        metadata: { name },
        spec: {
          controllerName: `${group}/gatewayclass-controller`,
          parametersRef: { group, kind: 'EnvoyProxy', ...metadata },
        },
      })
      .addFinal({ apiVersion, kind: 'Gateway', metadata, spec: { gatewayClassName: name } }, (cluster) => ({
        spec: { listeners: listenersOf(this.certifiedHosts(cluster), tls) },
      }));
    if (exposure.proxyProtocol) {
      const spec = { targetRefs: [{ group: GATEWAY_API, kind: 'Gateway', name }], proxyProtocol: { optional: false } };
      unit.add({ apiVersion: `${group}/${version}`, kind: 'ClientTrafficPolicy', metadata, spec });
    }
    unit.makesAtRunTime({ kind: 'Service', ...metadata, ports: hasTls(tls) ? [80, 443] : [80] });
    allowTraffic(this, () => proxyTraffic(name, hasTls(tls)));
    guardControllerLayout(unit, 'gateway', role);
    addFinalizer(this, (cluster) => {
      if (listenersOf(this.certifiedHosts(cluster), tls).length <= MOST_LISTENERS) return;
      environmentOf(this)
        .report.at('gateway', 'hosts')
        .error(
          `would give ${name} more than the ${MOST_LISTENERS} listeners that a Gateway can have`,
          'use a wildcard',
        );
    });
  }

  /** The hosts whose listeners name a certificate of their own. */
  certifiedHosts(cluster: BuiltCluster): string[] {
    const endpoints = cluster
      .all(GATEWAY_HOSTS)
      .filter(({ gateway }) => gateway.name === this.name && gateway.namespace === namespace);
    return uncoveredHosts([...this.options.hosts, ...endpoints.map(({ host }) => host)], this.options.tls);
  }
}
