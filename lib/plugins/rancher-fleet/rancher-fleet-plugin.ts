import type { Construct } from 'constructs';
import { Addon, type AddonRules, ensureNamespace, mirrorsOf, type Reporter, requireSecret, Unit } from '../../addon';
import { FleetAgent } from '../../components/rancher-fleet/agent';
import { FLEET_UNIT, FleetController, RancherConfig } from '../../components/rancher-fleet/controller';
import { RANCHER_WORKSPACE } from '../../rancher/names';
import { rancherCluster, rancherGitRepo, rancherGroup } from '../../rancher/objects';
import { checkRancherFleet } from './checks';
import type { RancherFleetConfig, RancherFleetPluginProps } from './props';
import { namedSecrets } from './secrets';

/** Rancher Fleet itself: its controllers or its agent, and the clusters and repositories that it is to know. */
export class RancherFleetPlugin extends Addon {
  static readonly rules: AddonRules<RancherFleetConfig, 'rancherFleet'> = {
    key: 'rancherFleet',
    schema: 'RancherFleetPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 160 },
    check: checkRancherFleet,
  };

  constructor(scope: Construct, id: string, props: RancherFleetPluginProps = {}) {
    super(scope, id);
    this.assemble(RancherFleetPlugin.rules, props, ({ common, report }) => {
      if (props.agent) {
        new FleetAgent(this, props.agent, report.at('agent'));
        return;
      }
      if (props.type === 'rancher') {
        new RancherConfig(this, props);
      } else {
        new FleetController(this, props);
        if (props.config?.systemDefaultRegistry && mirrorsOf(common).length > 0) {
          report.at('config', 'systemDefaultRegistry').error('would be put before the mirror of common', 'remove it');
        }
      }
      this.addObjects(props, report);
    });
  }

  private addObjects(
    { type, clusters = [], clusterGroups = [], gitRepos = [] }: RancherFleetConfig,
    report: Reporter,
  ): void {
    const objects = [
      ...clusters.map(({ name, labels, ...config }) => rancherCluster(name, labels, config)),
      ...clusterGroups.map(rancherGroup),
      ...gitRepos.map(rancherGitRepo),
    ];
    if (objects.length === 0) return;
    // Kept, since deleting a GitRepo or Cluster makes Rancher Fleet uninstall what it deployed. Their health is not
    // awaited.
    const unit = new Unit(this, 'rancher-fleet-config', {
      dependsOn: [FLEET_UNIT],
      holdsData: 'all that its GitRepos have deployed',
      kustomization: { wait: false },
    }).add(...objects);
    const workspaces = new Set(objects.map(({ metadata }) => metadata.namespace ?? RANCHER_WORKSPACE));
    for (const name of workspaces) {
      if (type === 'rancher') unit.makesAtRunTime({ kind: 'Namespace', name });
      else ensureNamespace(this, name);
    }
    for (const secret of namedSecrets({ clusters, gitRepos }, report)) {
      // Requiring a Secret also creates its namespace and exempts that from policies, so do it only in our own.
      if (type !== 'rancher' && workspaces.has(secret.namespace)) requireSecret(this, secret);
      else unit.makesAtRunTime({ kind: 'Secret', namespace: secret.namespace, name: secret.name });
    }
  }
}
