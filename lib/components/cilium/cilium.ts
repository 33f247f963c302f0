import { Construct } from 'constructs';
import {
  addMonitors,
  guardPodNetwork,
  type IngressOverride,
  named,
  POD_RANGE_CHANGE,
  Release,
  type ReleaseOverrides,
  type Scrape,
  Unit,
  WebEndpoint,
} from '../../addon';
import { CILIUM_CHART, CILIUM_FACTS, CILIUM_NAMESPACE, FACTS_WITHOUT_HUBBLE } from './chart';
import { type CiliumSettings, ciliumValues } from './values';

export interface CiliumOptions extends CiliumSettings {
  readonly overrides?: ReleaseOverrides;
  readonly ingress?: IngressOverride;
}

function scrape(name: string, app: string, port: string): Scrape {
  return { name, of: 'pods', labels: named(app), port };
}

/** Cilium with Hubble. Hubble's certificates come from the chart, since cert-manager cannot run before the network. */
export class Cilium extends Construct {
  constructor(scope: Construct, options: CiliumOptions) {
    super(scope, 'cilium');
    const namespace = CILIUM_NAMESPACE;
    const unit = new Unit(this, 'cilium', { network: true, provides: ['cilium.io'] });
    guardPodNetwork(unit, 'cilium');
    new Release(unit, 'cilium', {
      ...(options.hubble ? CILIUM_FACTS : FACTS_WITHOUT_HUBBLE),
      namespace,
      chart: CILIUM_CHART,
      values: ciliumValues(options),
      overrides: options.overrides,
      guarded: {
        'ipam.mode': POD_RANGE_CHANGE,
        'ipam.operator.clusterPoolIPv4PodCIDRList': POD_RANGE_CHANGE,
        'ipam.operator.clusterPoolIPv4MaskSize': POD_RANGE_CHANGE,
      },
    });
    if (options.hubble) {
      new WebEndpoint(this, 'hubble', {
        namespace,
        service: 'hubble-ui',
        port: 80,
        override: options.ingress,
        title: 'Hubble',
        policyKey: 'hubbleUi',
      });
    }
    addMonitors(this, 'cilium', {
      namespace,
      scrapes: [
        scrape('cilium-agent', 'cilium-agent', 'prometheus'),
        scrape('cilium-envoy', 'cilium-envoy', 'envoy-metrics'),
        scrape('cilium-operator', 'cilium-operator', 'prometheus'),
        scrape('hubble', 'cilium-agent', 'hubble-metrics'),
        scrape('hubble-relay', 'hubble-relay', 'prometheus'),
      ].filter(({ name }) => options.hubble || !name.startsWith('hubble')),
    });
  }
}
