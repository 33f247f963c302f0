import { Construct } from 'constructs';
import {
  addSizing,
  declareOwnLogin,
  ensureNamespace,
  environmentOf,
  PRIVILEGED_LABELS,
  patching,
  Release,
  resolvePlacement,
  Unit,
} from '../../addon';
import { STACK_CHART } from '../kube-prometheus-stack/chart';
import { type StackSwitches, switchedFacts, switchedValues } from '../kube-prometheus-stack/switches';
import { keepingItems } from '../kurator/fleet-part';
import { OBJSTORE_KEY } from '../thanos/object-store';
import { carriedObjectStore, PROMETHEUS_NAMESPACE, type SidecarPrometheusOptions } from '../thanos/sidecar';
import { memberFacts, SIDECAR_SERVICE_PATCH } from './chart';
import { memberSizing } from './sizing';
import { memberValues, sidecarTlsProblem, withSidecarTls } from './values';

/** A member's Prometheus, with the Thanos sidecar that uploads its blocks. */
export class MemberPrometheus extends Construct {
  constructor(scope: Construct, options: SidecarPrometheusOptions) {
    super(scope, 'prometheus');
    const { objectStoreSecret, tlsSecret, overrides } = options;
    const { common, drivenBy } = environmentOf(this);
    const namespace = PROMETHEUS_NAMESPACE;
    const switches: StackSwitches = {
      alertmanager: { enabled: false },
      grafana: { enabled: false },
      nodeExporter: { enabled: options.nodeExporter },
      kubeStateMetrics: { enabled: options.kubeStateMetrics },
    };
    addSizing(this, ...memberSizing(switches));
    ensureNamespace(this, namespace, { labels: options.nodeExporter ? PRIVILEGED_LABELS : undefined });
    declareOwnLogin(this, {
      release: 'prometheus',
      under: 'prometheus.thanosServiceExternal',
      turnedOff: sidecarTlsProblem,
      secret: tlsSecret && `${namespace}/${tlsSecret}`,
    });
    const carried = drivenBy === undefined ? undefined : objectStoreSecret;
    const extraManifests = carried === undefined ? undefined : [carriedObjectStore(carried)];
    const values = tlsSecret === undefined ? overrides?.values : withSidecarTls(tlsSecret, overrides?.values);
    new Release(new Unit(this, 'fleet-prometheus'), 'prometheus', {
      ...switchedFacts(memberFacts(carried), switches),
      namespace,
      releaseName: options.releaseName,
      chart: STACK_CHART,
      values: { ...switchedValues(memberValues(options, resolvePlacement(common)), switches), extraManifests },
      overrides: keepingItems({ ...overrides, values }, 'extraManifests', extraManifests),
      spec: {
        ...patching(SIDECAR_SERVICE_PATCH),
        valuesFrom: carried === undefined ? undefined : [{ kind: 'Secret', name: carried, valuesKey: OBJSTORE_KEY }],
      },
    });
  }
}
