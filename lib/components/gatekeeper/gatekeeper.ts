import { Construct } from 'constructs';
import { Config } from '../../../imports/config.gatekeeper.sh';
import {
  addSizing,
  allowTraffic,
  type BuiltCluster,
  ensureNamespace,
  exemptNamespaces,
  type Placement,
  patching,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { GATEKEEPER_CHART, GATEKEEPER_FACTS, GATEKEEPER_NAMESPACE, gatekeeperTraffic } from './chart';
import { addGatekeeperMonitors } from './monitors';
import { constraints, constraintTemplates, SYNCED_KINDS } from './policies';
import { GATEKEEPER_SIZING } from './sizing';
import { gatekeeperValues, IGNORE_LABEL, labelledNamespacesOnly } from './values';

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
    addSizing(this, GATEKEEPER_SIZING);
    const namespace = GATEKEEPER_NAMESPACE;
    ensureNamespace(this, namespace, { labels: { [IGNORE_LABEL]: 'no-self-managing' } });
    new Release(new Unit(this, 'gatekeeper'), 'gatekeeper', {
      ...GATEKEEPER_FACTS,
      namespace,
      chart: GATEKEEPER_CHART,
      values: gatekeeperValues(placement),
      spec: patching(labelledNamespacesOnly()),
      overrides,
    });
    allowTraffic(this, gatekeeperTraffic);

    const exempt = (cluster: BuiltCluster): string[] => exemptNamespaces(this, cluster, excludedNamespaces);
    const config = Config.manifest({
      metadata: { name: 'config', namespace },
      spec: { sync: { syncOnly: SYNCED_KINDS } },
    });
    // Exempt namespaces are still synced, so that no Ingress can take the host of one of ours.
    new Unit(this, 'gatekeeper-config', { admits: ['*'] }).addFinal(config, (cluster) => ({
      spec: { match: [{ excludedNamespaces: exempt(cluster), processes: ['audit', 'mutation-webhook', 'webhook'] }] },
    }));
    if (enforcementAction !== undefined) {
      new Unit(this, 'gatekeeper-templates').add(...constraintTemplates());
      const unit = new Unit(this, 'gatekeeper-constraints', { after: ['gatekeeper-config'], admits: ['*'] });
      for (const constraint of constraints(enforcementAction)) {
        unit.addFinal(constraint, (cluster) => ({ spec: { match: { excludedNamespaces: exempt(cluster) } } }));
      }
    }
    addGatekeeperMonitors(this);
  }
}
