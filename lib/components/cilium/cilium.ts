import { Construct } from 'constructs';
import {
  addSizing,
  dashboardMetadata,
  deepMerge,
  guardPodNetwork,
  type IngressOverride,
  POD_RANGE_CHANGE,
  Release,
  type ReleaseOverrides,
  SERVICE_PROXY_CHANGE,
  Unit,
  WebEndpoint,
} from '../../addon';
import { servicePort, withoutDashboards } from '../recorded';
import { CILIUM_CHART, CILIUM_FACTS, CILIUM_NAMESPACE, FACTS_WITHOUT_HUBBLE } from './chart';
import { addCiliumMonitors, ciliumDashboardValues, withMetricsOnLoopback } from './monitors';
import { CILIUM_SIZING, HUBBLE_SIZING } from './sizing';
import { type CiliumSettings, ciliumValues } from './values';

export interface CiliumOptions extends CiliumSettings {
  readonly overrides?: ReleaseOverrides;
  readonly ingress?: IngressOverride;
}

/** Cilium with Hubble. Hubble's certificates come from the chart, since cert-manager cannot run before the network. */
export class Cilium extends Construct {
  constructor(scope: Construct, options: CiliumOptions) {
    super(scope, 'cilium');
    addSizing(this, CILIUM_SIZING, ...(options.hubble ? [HUBBLE_SIZING] : []));
    const namespace = CILIUM_NAMESPACE;
    const unit = new Unit(this, 'cilium', { network: true, provides: ['cilium.io'] });
    guardPodNetwork(unit, 'cilium');
    const dashboards = dashboardMetadata(this, 'Networking');
    const { hubble } = options;
    const facts = hubble ? CILIUM_FACTS : FACTS_WITHOUT_HUBBLE;
    new Release(unit, 'cilium', {
      ...(dashboards ? facts : withoutDashboards(facts)),
      namespace,
      chart: CILIUM_CHART,
      values: deepMerge(ciliumValues(options), dashboards && ciliumDashboardValues(dashboards, hubble)),
      overrides: withMetricsOnLoopback(hubble, options.overrides),
      guarded: {
        kubeProxyReplacement: SERVICE_PROXY_CHANGE,
        'ipam.mode': POD_RANGE_CHANGE,
        'ipam.operator.clusterPoolIPv4PodCIDRList': POD_RANGE_CHANGE,
        'ipam.operator.clusterPoolIPv4MaskSize': POD_RANGE_CHANGE,
      },
    });
    if (hubble) {
      new WebEndpoint(this, 'hubble', {
        namespace,
        service: 'hubble-ui',
        port: servicePort(CILIUM_CHART, 'hubble-ui'),
        override: options.ingress,
        title: 'Hubble',
        policyKey: 'hubbleUi',
      });
    }
    addCiliumMonitors(this, hubble);
  }
}
