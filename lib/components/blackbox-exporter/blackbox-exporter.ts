import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  type JsonObject,
  type Placement,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import { BLACKBOX, BLACKBOX_CHART, BLACKBOX_FACTS, blackboxTraffic } from './chart';
import { addBlackboxMonitors } from './monitors';
import { BLACKBOX_SIZING } from './sizing';

/** Beside the chart's `http_2xx`. */
const MODULES: JsonObject = {
  http_post_2xx: { prober: 'http', http: { method: 'POST', preferred_ip_protocol: 'ip4' } },
  tcp_connect: { prober: 'tcp', tcp: { preferred_ip_protocol: 'ip4' } },
};

export interface BlackboxExporterProps {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
}

/** The prober that users' Probe objects name. */
export class BlackboxExporter extends Construct {
  constructor(scope: Construct, { placement, overrides }: BlackboxExporterProps) {
    super(scope, BLACKBOX);
    addSizing(this, BLACKBOX_SIZING);
    const namespace = MONITORING_NAMESPACE;
    new Release(new Unit(this, BLACKBOX), BLACKBOX, {
      ...BLACKBOX_FACTS,
      namespace,
      chart: BLACKBOX_CHART,
      values: { fullnameOverride: BLACKBOX, ...placement, config: { modules: MODULES } },
      overrides,
    });
    allowTraffic(this, blackboxTraffic);
    addBlackboxMonitors(this);
  }
}
