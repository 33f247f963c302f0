import { Construct } from 'constructs';
import {
  addSizing,
  deepMerge,
  environmentOf,
  NEVER_PRUNE,
  patching,
  podPatch,
  Release,
  resolvePlacement,
  toYaml,
  Unit,
} from '../../addon';
import { RANCHER_API } from '../../rancher/names';
import { FLEET_SHARDS } from '../../rancher/records';
import { CONTROLLER_CHART, CRD_CHART, CRD_FACTS, controllerFacts, FLEET_NAMESPACE } from './chart';
import type { FleetControllerConfig } from './props';
import { CONTROLLER_SIZING } from './sizing';
import { controllerValues } from './values';

export const FLEET_UNIT = 'rancher-fleet';

const RANCHER_NAMESPACE = 'cattle-system';

/** Fleet's CRDs and controllers, from their charts. */
export class FleetController extends Construct {
  constructor(scope: Construct, config: FleetControllerConfig) {
    super(scope, 'fleet');
    addSizing(this, CONTROLLER_SIZING);
    const { shards = [], chart, values } = config;
    const ids = shards.map(({ id }) => id);
    const placement = resolvePlacement(config, environmentOf(this).common);
    const crds = new Unit(this, 'rancher-fleet-crds');
    new Release(crds, CRD_CHART.name, {
      ...CRD_FACTS,
      namespace: FLEET_NAMESPACE,
      chart: CRD_CHART,
      overrides: { chart: { ...chart, name: undefined } },
    });
    FLEET_SHARDS.add(this, ids);
    new Release(new Unit(this, FLEET_UNIT, { dependsOn: [crds.unitName] }), CONTROLLER_CHART.name, {
      ...controllerFacts(ids),
      namespace: FLEET_NAMESPACE,
      chart: CONTROLLER_CHART,
      values: controllerValues(config, placement),
      overrides: { chart, values },
      spec: patching(
        podPatch(this, { kind: 'CronJob' }, { nodeSelector: placement.nodeSelector }),
        // The chart writes a shard's selector without quotes, so that "true" would stop being text.
        ...shards.map(
          ({ id, nodeSelector }) =>
            nodeSelector && podPatch(this, { kind: 'Deployment', name: `.+-shard-${id}` }, { nodeSelector }),
        ),
      ),
    });
  }
}

/** The values for the Fleet that Rancher installs, as one key of a ConfigMap that Rancher's own chart owns. */
export class RancherConfig extends Construct {
  constructor(scope: Construct, config: FleetControllerConfig) {
    super(scope, 'rancher-config');
    const values = deepMerge(controllerValues(config, resolvePlacement(config)), config.values);
    FLEET_SHARDS.add(
      this,
      (config.shards ?? []).map(({ id }) => id),
    );
    const unit = new Unit(this, FLEET_UNIT, { keep: true, provides: [RANCHER_API] });
    unit.makesAtRunTime({ kind: 'Namespace', name: RANCHER_NAMESPACE });
    unit.add({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: {
        name: 'rancher-config',
        namespace: RANCHER_NAMESPACE,
        annotations: { ...NEVER_PRUNE, 'kustomize.toolkit.fluxcd.io/ssa': 'Merge' },
      },
      data: { fleet: toYaml(values) },
    });
  }
}
