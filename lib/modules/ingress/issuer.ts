import type { Construct } from 'constructs';
import { isKeyless, type Reporter } from '../../addon';
import type { AcmeIssuer, HttpChallenges } from '../../components/cert-manager/cluster-issuer';
import { dnsSolver } from '../../components/cert-manager/dns-solvers';
import { DNS_ZONES } from '../../components/external-dns/chart';
import type { ZoneUse } from '../../components/external-dns/credentials';
import { challengeEntrance, type Entrance, entrancesOf, usesIssuer } from './entrances';
import type { IngressConfig } from './props';

/** The issuer also serves the user's own certificates, so it is made even if no controller asks it for one. */
export function issuerOf(scope: Construct, config: IngressConfig, report: Reporter): AcmeIssuer | undefined {
  const { baseDomain, certManager } = config;
  const issuer = certManager?.clusterIssuer;
  if (!issuer) return undefined;
  const entrances = entrancesOf(config);
  const wantsWildcard = entrances.some(({ tls }) => tls === 'wildcard') && !certManager.existingClusterIssuer;
  const { type } = issuer;
  const field = report.at('certManager', 'clusterIssuer');
  const zones =
    type === 'dns01' || (type === 'http01' && wantsWildcard) ? publicZones(scope, field.at('type')) : undefined;
  const ofBaseDomain = zones?.filter(({ zone }) => holds(zone.domain, baseDomain)).slice(0, 1);
  const signsUis = entrances.some(usesIssuer) && !certManager.existingClusterIssuer;
  if (zones?.length === 0 || (signsUis && ofBaseDomain?.length === 0)) {
    field.error(
      `has no way to answer DNS-01 challenges for ${baseDomain}`,
      'give modules.dns a public zone that holds it, or list solvers in place of type',
    );
  }
  const used = (type === 'dns01' ? zones : ofBaseDomain) ?? [];
  return {
    ...issuer,
    credentials: issuer.credentials ?? used.map(({ zone }) => zone.credentials).find(isKeyless),
    http: type === 'http01' ? httpChallengesOf(entrances) : undefined,
    zoneSolvers: used.map((use) => dnsSolver(scope, use, type === 'dns01' ? undefined : [`*.${baseDomain}`])),
  };
}

function httpChallengesOf(entrances: readonly Entrance[]): HttpChallenges {
  const controller = challengeEntrance(entrances) ?? entrances.find(({ parentOf }) => !parentOf);
  const gateways = entrances.filter(({ parentOf }) => parentOf);
  // The last has the classes of its block, whichever one was chosen for the UIs.
  const gateway = (controller ? gateways.filter(usesIssuer) : gateways).at(-1);
  return {
    ingress: controller || !gateway ? { ingressClassName: controller?.externalClass } : undefined,
    gateway: gateway?.parentOf?.(gateway.externalClass),
  };
}

/** The one with the longest name comes first. */
function publicZones(scope: Construct, report: Reporter): ZoneUse[] {
  return Object.entries(DNS_ZONES.use(scope) ?? {})
    .filter(([, { visibility }]) => visibility !== 'private')
    .sort(([, a], [, b]) => (b.domain?.length ?? 0) - (a.domain?.length ?? 0))
    .map(([key, zone]) => ({ key, zone, report }));
}

/** A zone with no name stands for all. */
function holds(zone: string | undefined, domain: string): boolean {
  return zone === undefined || `.${domain}`.endsWith(`.${zone}`);
}
