import { isDirectlyUnder, type JsonObject } from '../../addon';

/** How a Gateway's hosts get their certificates. With no field it serves plain HTTP. */
export interface GatewayTls {
  /** The Secret for every host, or with `wildcardDomain` for those directly under that. */
  readonly defaultCertificate?: string;
  readonly wildcardDomain?: string;
  /** Signs a certificate for each other host. */
  readonly clusterIssuer?: string;
}

export function hasTls({ defaultCertificate, clusterIssuer }: GatewayTls): boolean {
  return defaultCertificate !== undefined || clusterIssuer !== undefined;
}

/** Those that need a certificate and a listener of their own, each once. */
export function uncoveredHosts(hosts: readonly string[], { clusterIssuer, wildcardDomain }: GatewayTls): string[] {
  if (!clusterIssuer) return [];
  return [...new Set(hosts)].filter((host) => !isDirectlyUnder(host, wildcardDomain)).sort();
}

/** Of a host's listener, its Certificate and its Secret. */
export function certificateName(host: string): string {
  return `${host.replace('*.', 'any--')}-tls`;
}

/** `hosts` are the uncovered ones. As with an IngressClass, every namespace may use the listeners. */
export function listenersOf(
  hosts: readonly string[],
  { defaultCertificate, wildcardDomain }: GatewayTls,
): JsonObject[] {
  const allowedRoutes = { namespaces: { from: 'All' } };
  const https = (name: string, secret: string, hostname: string | undefined): JsonObject => ({
    name,
    protocol: 'HTTPS',
    port: 443,
    hostname,
    tls: { certificateRefs: [{ name: secret }] },
    allowedRoutes,
  });
  return [
    { name: 'http', protocol: 'HTTP', port: 80, allowedRoutes },
    ...(defaultCertificate ? [https('https', defaultCertificate, wildcardDomain && `*.${wildcardDomain}`)] : []),
    ...hosts.map((host) => https(certificateName(host), certificateName(host), host)),
  ];
}
