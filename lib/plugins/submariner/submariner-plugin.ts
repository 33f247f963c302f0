import type { Construct } from 'constructs';
import { Addon, type AddonRules, type JsonObject, type Reporter, secretValues, typeScalar } from '../../addon';
import { clusterNameOf } from '../../components/kurator/fleet-part';
import { OPERATOR } from '../../components/submariner/chart';
import { type BrokerPart, brokerAccess, PSK } from '../../components/submariner/secrets';
import { Submariner } from '../../components/submariner/submariner';
import type { SubmarinerPart, SubmarinerPluginProps } from './props';
import { checkRanges } from './ranges';

/** One member's part of a Submariner network: the operator and, on the broker cluster, the broker. */
export class SubmarinerPlugin extends Addon {
  static readonly rules: AddonRules<SubmarinerPart, 'submariner'> = {
    key: 'submariner',
    schema: 'SubmarinerPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 150 },
    check(part, report) {
      const { psk, brokerCredentials, extraArgs } = part;
      checkRanges(part, Object.keys(part.clusterCidrs), report);
      if (psk && extraArgs?.ipsec?.psk) report.at('psk').error('is given in extraArgs.ipsec too', 'remove one of them');
      if (brokerCredentials && extraArgs?.broker?.token) {
        report.at('brokerCredentials').error('has a token, and so has extraArgs.broker', 'remove one of them');
      }
    },
  };

  constructor(scope: Construct, id: string, props: SubmarinerPluginProps) {
    super(scope, id);
    this.assemble(SubmarinerPlugin.rules, props, ({ report }) => {
      const cluster = clusterNameOf(this, props);
      const members = Object.keys(props.clusterCidrs);
      if (!members.includes(cluster))
        report.at('clusterCidrs').error(`has no range for ${cluster}`, 'add one, or set clusterName');
      if (typeof typeScalar(cluster, true) !== 'string') {
        report.error(
          `Submariner's chart would read the cluster name ${cluster} as a number or a boolean`,
          'rename the cluster',
        );
      }
      const { psk: _psk, ...ipsec } = props.extraArgs?.ipsec ?? {};
      const { token: _token, ...broker } = props.extraArgs?.broker ?? {};
      new Submariner(this, {
        brokerCluster: props.brokerCluster ?? members[0] ?? cluster,
        brokerAddress: props.brokerAddress,
        clusterCidr: props.clusterCidrs[cluster],
        serviceCidr: props.serviceCidrs[cluster],
        globalCidr: props.globalcidrs?.[cluster],
        valuesFrom: this.valuesFrom(props, report),
        overrides: {
          chart: props.chart,
          values: { ...props.extraArgs, ipsec: Object.keys(ipsec).length > 0 ? ipsec : undefined, broker },
        },
        part: props,
      });
    });
  }

  /** The chart has no key for an existing Secret, so Flux puts the Secrets' content into its values. */
  private valuesFrom(
    { psk, brokerCredentials, brokerAddress, extraArgs = {} }: SubmarinerPart,
    report: Reporter,
  ): JsonObject[] {
    const { ipsec, broker } = extraArgs;
    const namespace = OPERATOR;
    const parts: BrokerPart[] = ['token'];
    if (!broker?.ca) parts.push('ca');
    if (!brokerAddress && !broker?.server) parts.push('server');
    const key = {
      namespace,
      name: 'submariner-psk',
      format: PSK,
      source: psk ?? ipsec?.psk,
      report: ipsec?.psk ? report.at('extraArgs', 'ipsec', 'psk') : report.at('psk'),
    };
    const access = {
      namespace,
      name: 'submariner-broker',
      format: brokerAccess(parts),
      source: brokerCredentials ?? broker?.token,
      report: broker?.token ? report.at('extraArgs', 'broker', 'token') : report.at('brokerCredentials'),
    };
    return [
      ...secretValues(this, key, { psk: 'ipsec.psk' }),
      ...secretValues<string>(this, access, { token: 'broker.token', ca: 'broker.ca', server: 'broker.server' }),
    ];
  }
}
