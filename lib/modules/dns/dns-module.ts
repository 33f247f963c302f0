import type { Construct } from 'constructs';
import { Addon, type AddonRules, resolvePlacement } from '../../addon';
import { DNS_ZONES } from '../../components/external-dns/chart';
import { ExternalDns } from '../../components/external-dns/external-dns';
import { addExternalDnsMonitors } from '../../components/external-dns/monitors';
import { checkDns } from './checks';
import type { DnsConfig, DnsModuleProps } from './props';

/** An external-dns for each zone. */
export class DnsModule extends Addon {
  static readonly rules: AddonRules<DnsConfig, 'dns'> = {
    key: 'dns',
    schema: 'DnsModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 16 },
    check: checkDns,
    offers: ({ zones }) => DNS_ZONES.offer(zones),
  };

  constructor(scope: Construct, id: string, props: DnsModuleProps) {
    super(scope, id);
    this.assemble(DnsModule.rules, props, ({ cluster, common, report }) => {
      const zones = Object.entries(props.zones);
      for (const [key, zone] of zones) {
        const field = report.at('zones', key);
        const { ownerId = cluster && `${cluster}-${key}` } = zone;
        const placement = resolvePlacement(zone.overrides, props.overrides, common);
        if (ownerId) new ExternalDns(this, { key, zone, ownerId, placement, report: field.at('credentials') });
        else field.at('ownerId').error('is required outside FleetApp, where a cluster has no name');
      }
      if (zones.length > 0) addExternalDnsMonitors(this);
    });
  }
}
