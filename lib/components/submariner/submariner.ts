import { Construct } from 'constructs';
import {
  addSizing,
  ensureNamespace,
  environmentOf,
  type JsonObject,
  mergePatch,
  PRIVILEGED_LABELS,
  patching,
  podPatch,
  Release,
  type ReleaseOverrides,
  resolvePlacement,
  Unit,
  usePullSecrets,
} from '../../addon';
import { clusterNameOf, type FleetPart, kuratorNaming } from '../kurator/fleet-part';
import { BROKER, BROKER_CHART, BROKER_CLIENT, BROKER_FACTS, OPERATOR, OPERATOR_CHART, operatorFacts } from './chart';
import { SUBMARINER_SIZING } from './sizing';

export interface SubmarinerOptions {
  readonly brokerCluster: string;
  readonly brokerAddress?: string;
  readonly clusterCidr?: string;
  readonly serviceCidr?: string;
  readonly globalCidr?: string;
  /** The key and the broker's credentials. */
  readonly valuesFrom: readonly JsonObject[];
  readonly overrides: ReleaseOverrides;
  readonly part: FleetPart;
}

/** Submariner's operator and, on the broker cluster, the broker. */
export class Submariner extends Construct {
  constructor(scope: Construct, options: SubmarinerOptions) {
    super(scope, 'submariner');
    addSizing(this, SUBMARINER_SIZING);
    const { brokerCluster, clusterCidr, serviceCidr, globalCidr, overrides, part } = options;
    const clusterId = clusterNameOf(this, part);
    if (clusterId === brokerCluster) {
      new Release(new Unit(this, 'submariner-broker'), 'sm-broker', {
        ...BROKER_FACTS,
        releaseName: BROKER,
        ...kuratorNaming(this, part, BROKER, 'sm-broker'),
        namespace: BROKER,
        chart: BROKER_CHART,
        // Otherwise the token's Secret is named after the release.
        values: part.kuratorReleaseNames ? undefined : { serviceAccounts: { client: { name: BROKER_CLIENT } } },
        overrides: { chart: { ...overrides.chart, name: undefined } },
      });
    }

    const globalnet = globalCidr !== undefined;
    const placement = resolvePlacement(environmentOf(this).common);
    const imagePullSecrets = usePullSecrets(this, OPERATOR);
    ensureNamespace(this, OPERATOR, { labels: PRIVILEGED_LABELS });
    const unit = new Unit(this, OPERATOR, {
      after: ['submariner-broker'],
      afterOnMember: { cluster: brokerCluster, unit: 'submariner-broker' },
    });
    new Release(unit, 'sm-operator', {
      ...operatorFacts(globalnet),
      releaseName: OPERATOR,
      ...kuratorNaming(this, part, OPERATOR, 'sm-operator'),
      namespace: OPERATOR,
      chart: OPERATOR_CHART,
      values: {
        broker: { namespace: BROKER, server: options.brokerAddress, globalnet },
        serviceAccounts: { globalnet: { create: globalnet } },
        submariner: { clusterId, clusterCidr, serviceCidr, globalCidr },
      },
      overrides,
      spec: {
        valuesFrom: options.valuesFrom,
        // The chart reads no placement and no pull Secret. The pods that the operator starts use its ServiceAccounts.
        ...patching(
          podPatch(this, { kind: 'Deployment' }, placement),
          imagePullSecrets && mergePatch({ kind: 'ServiceAccount' }, { imagePullSecrets }),
        ),
      },
    });
  }
}
