import { Construct } from 'constructs';
import { Config } from '../../../imports/config.gatekeeper.sh';
import {
  allowTraffic,
  deepMerge,
  ensureNamespace,
  exemptNamespaces,
  type KubernetesObject,
  type Placement,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { GATEKEEPER_CHART, GATEKEEPER_FACTS, GATEKEEPER_NAMESPACE, gatekeeperTraffic } from './chart';
import { addGatekeeperMonitors } from './monitors';
import { constraints, constraintTemplates, SYNCED_KINDS } from './policies';
import { gatekeeperValues } from './values';

export interface GatekeeperOptions {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  /** Beside the namespaces of all that we install. */
  readonly excludedNamespaces: readonly string[];
  /** What the default constraints do with a violation; absent for no default policies. */
  readonly enforcementAction?: string;
}

/** Gatekeeper, in the three steps in which its kinds come to exist: the engine, the templates, the constraints. */
export class Gatekeeper extends Construct {
  constructor(scope: Construct, { placement, overrides, excludedNamespaces, enforcementAction }: GatekeeperOptions) {
    super(scope, 'gatekeeper');
    const namespace = GATEKEEPER_NAMESPACE;
    ensureNamespace(this, namespace, { labels: { 'admission.gatekeeper.sh/ignore': 'no-self-managing' } });
    new Release(new Unit(this, 'gatekeeper'), 'gatekeeper', {
      ...GATEKEEPER_FACTS,
      namespace,
      chart: GATEKEEPER_CHART,
      values: gatekeeperValues(placement),
      overrides,
    });
    allowTraffic(this, gatekeeperTraffic);

    const exempt = exemptNamespaces(this, excludedNamespaces);
    const config = Config.manifest({
      metadata: { name: 'config', namespace },
      spec: { sync: { syncOnly: SYNCED_KINDS } },
    });
    // Exempt namespaces are still synced, so that no Ingress can take the host of one of ours.
    const match = [{ excludedNamespaces: exempt, processes: ['audit', 'mutation-webhook', 'webhook'] }];
    new Unit(this, 'gatekeeper-config', { admits: ['*'] }).add(
      deepMerge(config, { spec: { match } }) as KubernetesObject,
    );
    if (enforcementAction !== undefined) {
      new Unit(this, 'gatekeeper-templates').add(...constraintTemplates());
      new Unit(this, 'gatekeeper-constraints', { after: ['gatekeeper-config'], admits: ['*'] }).add(
        ...constraints(enforcementAction, exempt),
      );
    }
    addGatekeeperMonitors(this);
  }
}
