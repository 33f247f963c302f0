import type { Construct } from 'constructs';
import { ensureNamespace, Unit } from '../../addon';

export interface WildcardCertificate {
  /** That of the Certificate and of its Secret. */
  readonly name: string;
  readonly namespace: string;
  readonly domain: string;
  readonly clusterIssuer: string;
}

/** Its unit is a leaf: a controller serves a certificate of its own making until this one is issued. */
export function addWildcardCertificate(scope: Construct, certificate: WildcardCertificate): void {
  const { name, namespace, domain, clusterIssuer } = certificate;
  ensureNamespace(scope, namespace);
  new Unit(scope, `${namespace}-certificate`, { leaf: true, after: ['cert-manager-config'] }).add({
    apiVersion: 'cert-manager.io/v1',
    kind: 'Certificate',
    metadata: { name, namespace },
    spec: { secretName: name, dnsNames: [`*.${domain}`], issuerRef: { kind: 'ClusterIssuer', name: clusterIssuer } },
  });
}
