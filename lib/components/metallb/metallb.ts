import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  ensureNamespace,
  type Placement,
  PRIVILEGED_LABELS,
  Release,
  type Reporter,
  TOLERATE_ALL,
  Unit,
} from '../../addon';
import { METALLB_CHART, METALLB_FACTS, METALLB_NAMESPACE, metallbTraffic } from './chart';
import { addMetalLbMonitors } from './monitors';
import { addPeer, addPool } from './pools';
import type { MetalLbConfig } from './props';
import { METALLB_SIZING } from './sizing';

export interface MetalLbOptions {
  readonly config: MetalLbConfig;
  readonly placement: Placement;
  /** At the config. */
  readonly report: Reporter;
}

export class MetalLb extends Construct {
  constructor(scope: Construct, { config, placement, report }: MetalLbOptions) {
    super(scope, 'metallb');
    const namespace = METALLB_NAMESPACE;
    addSizing(this, METALLB_SIZING);
    ensureNamespace(this, namespace, { labels: PRIVILEGED_LABELS });
    const unit = new Unit(this, 'metallb');
    new Release(unit, 'metallb', {
      ...METALLB_FACTS,
      namespace,
      chart: METALLB_CHART,
      values: {
        // FRR is a privileged pod on every node, and the speaker's own BGP does all that the props can ask for.
        frrk8s: { enabled: false },
        controller: placement,
        // With the traffic policy Local, an address is announced only from a node that runs one of the Service's pods.
        speaker: { tolerations: TOLERATE_ALL },
      },
      overrides: config,
    });
    unit.makesAtRunTime({ kind: 'Secret', namespace, name: 'metallb-memberlist' });
    for (const [name, pool] of Object.entries(config.pools)) addPool(this, name, pool);
    for (const [name, peer] of Object.entries(config.peers ?? {})) addPeer(this, name, peer, report.at('peers', name));
    allowTraffic(this, metallbTraffic);
    addMetalLbMonitors(this);
  }
}
