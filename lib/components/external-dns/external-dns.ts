import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  GATEWAY_API,
  hasGateway,
  type Placement,
  podIdentityOf,
  Release,
  shieldFromTpl,
  Unit,
} from '../../addon';
import {
  EXTERNAL_DNS_CHART,
  externalDnsFacts,
  externalDnsName,
  externalDnsTraffic,
  EXTERNAL_DNS_NAMESPACE as namespace,
} from './chart';
import { useZoneSecret, type ZoneUse } from './credentials';
import { CONFIG_FOLDER, providerSettings } from './providers';
import { EXTERNAL_DNS_SIZING } from './sizing';

export interface ExternalDnsOptions extends ZoneUse {
  readonly ownerId: string;
  readonly placement: Placement;
}

/** The external-dns of one zone. */
export class ExternalDns extends Construct {
  constructor(scope: Construct, options: ExternalDnsOptions) {
    const { key, zone, ownerId, placement } = options;
    const name = externalDnsName(key);
    super(scope, name);
    addSizing(this, EXTERNAL_DNS_SIZING);
    const provider = providerSettings(zone, useZoneSecret(this, namespace, options));
    const identity = podIdentityOf(zone.credentials, zone.type === 'azureDns' ? 'azure' : undefined);
    const withRoutes = hasGateway(this);
    const { file } = provider;
    const volume = file ? { configMap: { name } } : provider.volume;
    const flags = { ...provider.flags, 'default-targets': zone.targets, 'force-default-targets': zone.targets && true };
    // A leaf: it does not start without the zone's credentials, and that must hold up nothing else.
    const unit = new Unit(this, name, { leaf: true, needs: withRoutes ? [GATEWAY_API] : undefined }).add(
      file && {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name, namespace },
        data: { [file.name]: file.content },
      },
    );
    new Release(unit, name, {
      ...externalDnsFacts(name),
      namespace,
      chart: EXTERNAL_DNS_CHART,
      values: {
        provider: { name: provider.name },
        sources: withRoutes ? ['service', 'ingress', 'gateway-httproute'] : undefined,
        policy: zone.policy ?? 'upsert-only',
        txtOwnerId: ownerId,
        domainFilters: zone.domain && [zone.domain],
        excludeDomains: zone.excludeDomains,
        extraArgs: shieldFromTpl(flags),
        env: provider.env,
        extraVolumes: volume && [{ name: 'provider', ...volume }],
        extraVolumeMounts: volume && [{ name: 'provider', mountPath: CONFIG_FOLDER, readOnly: true }],
        serviceAccount: identity?.annotations && { annotations: shieldFromTpl(identity.annotations) },
        podLabels: identity?.podLabels,
        ...placement,
      },
      guarded: { txtOwnerId: 'the records of the old owner are never updated again, until you delete them by hand' },
      overrides: zone,
    });
    allowTraffic(this, () => externalDnsTraffic(name));
  }
}
