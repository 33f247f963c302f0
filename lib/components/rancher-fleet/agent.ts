import { Construct } from 'constructs';
import {
  addSizing,
  environmentOf,
  patching,
  podPatch,
  Release,
  type Reporter,
  resolvePlacement,
  type SecretFormat,
  secretValues,
  Unit,
} from '../../addon';
import { AGENT_CHART, AGENT_FACTS, FLEET_NAMESPACE } from './chart';
import type { FleetAgentConfig } from './props';
import { AGENT_SIZING } from './sizing';
import { agentValues } from './values';

const TOKEN: SecretFormat<'token'> = {
  description: "The token of Rancher Fleet's ClusterRegistrationToken",
  parts: { token: {} },
  keys: { token: 'token' },
  renamable: true,
};

/** Fleet's agent, which registers the cluster with a controller elsewhere. */
export class FleetAgent extends Construct {
  constructor(scope: Construct, config: FleetAgentConfig, report: Reporter) {
    super(scope, 'fleet-agent');
    addSizing(this, AGENT_SIZING);
    const namespace = FLEET_NAMESPACE;
    const use = {
      namespace,
      name: 'fleet-registration',
      format: TOKEN,
      source: config.token,
      report: report.at('token'),
    };
    new Release(new Unit(this, 'rancher-fleet-agent'), AGENT_CHART.name, {
      ...AGENT_FACTS,
      namespace,
      chart: AGENT_CHART,
      values: agentValues(config, resolvePlacement(config, environmentOf(this).common)),
      overrides: { chart: config.chart, values: config.values },
      spec: {
        valuesFrom: secretValues(this, use, { token: 'token' }),
        ...patching(podPatch(this, { kind: 'Deployment' }, {}, namespace)),
      },
    });
  }
}
