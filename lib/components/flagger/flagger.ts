import { Construct } from 'constructs';
import {
  addSizing,
  allowCall,
  allowTraffic,
  environmentOf,
  guardTraffic,
  LINUX_NODES,
  named,
  patching,
  podPatch,
  Release,
  type ReleaseOverrides,
  resolvePlacement,
  servicesOf,
  Unit,
  valueAt,
} from '../../addon';
import { type FleetPart, kuratorNaming } from '../kurator/fleet-part';
import {
  FLAGGER_CHART,
  flaggerFacts,
  flaggerTraffic,
  LOAD_TESTER,
  LOAD_TESTER_CHART,
  LOAD_TESTER_FACTS,
  loadTesterTraffic,
} from './chart';
import { FLAGGER_SIZING, LOAD_TESTER_SIZING } from './sizing';

export interface FlaggerOptions {
  readonly provider: 'istio' | 'kuma' | 'nginx';
  readonly namespace: string;
  /** The provider's units, if we install it. */
  readonly after: readonly string[];
  readonly overrides?: ReleaseOverrides;
  /** Absent for no load tester. */
  readonly loadTester?: ReleaseOverrides;
  readonly part: FleetPart;
}

/** Where each mesh's own add-on puts Prometheus. For nginx the chart brings one. */
const METRICS_SERVERS = { istio: undefined, kuma: 'http://prometheus-server.mesh-observability:80', nginx: undefined };

/** Flagger, and the load tester that Canaries call. */
export class Flagger extends Construct {
  constructor(scope: Construct, { provider, namespace, after, overrides, loadTester, part }: FlaggerOptions) {
    super(scope, 'flagger');
    addSizing(this, FLAGGER_SIZING, LOAD_TESTER_SIZING);
    const placement = resolvePlacement(environmentOf(this).common);
    const withPrometheus = Boolean(valueAt(overrides?.values, 'prometheus', 'install') ?? provider === 'nginx');
    const prometheus = { kind: 'Deployment', name: '.*-prometheus' };
    new Release(new Unit(this, 'flagger', { after }), 'flagger', {
      ...flaggerFacts(withPrometheus),
      ...kuratorNaming(this, part, namespace, 'flagger'),
      namespace,
      chart: FLAGGER_CHART,
      values: {
        meshProvider: provider,
        metricsServer: METRICS_SERVERS[provider],
        prometheus: provider === 'nginx' ? { install: true } : undefined,
        nodeSelector: { ...LINUX_NODES, ...placement.nodeSelector },
        tolerations: placement.tolerations,
      },
      overrides,
      spec: patching(withPrometheus ? podPatch(this, prometheus, placement) : undefined),
    });
    // Its namespace has a default deny only when it shares that of the ingress module's nginx.
    if (servicesOf(this).ingress?.controllerNamespaces?.nginx === namespace) {
      allowTraffic(this, () => flaggerTraffic(namespace, { prometheus: withPrometheus, values: overrides?.values }));
    }
    if (!loadTester) return;
    guardTraffic(this, () => [loadTesterTraffic(namespace)]);
    for (const name of ['flagger', 'flagger-prometheus']) {
      allowCall(this, { namespace, labels: named(name) }, { namespace, service: LOAD_TESTER });
    }
    new Release(new Unit(this, LOAD_TESTER, { after }), 'testloader', {
      ...LOAD_TESTER_FACTS,
      releaseName: LOAD_TESTER,
      ...kuratorNaming(this, part, namespace, 'testloader'),
      namespace,
      chart: LOAD_TESTER_CHART,
      values: placement,
      overrides: loadTester,
    });
  }
}
