import type { Construct } from 'constructs';
import { ensureNamespace, type KubernetesObject, type StringMap, Unit } from '../../addon';

/** On a Certificate whose HTTP challenge the Gateway answers, and no ingress controller. */
export const SOLVED_ON_GATEWAY: StringMap = { 'flotilla/http01': 'gateway' };

export interface HostCertificate {
  /** That of the Certificate and of its Secret. */
  readonly name: string;
  readonly namespace: string;
  readonly host: string;
  readonly clusterIssuer: string;
  readonly labels?: StringMap;
}

/** Their unit is a leaf, so that a certificate that is not issued holds up nothing else. */
export function addCertificates(scope: Construct, unit: string, certificates: readonly HostCertificate[]): void {
  for (const { namespace } of certificates) ensureNamespace(scope, namespace);
  new Unit(scope, unit, { leaf: true, after: ['cert-manager-config'] }).add(...certificates.map(certificateOf));
}

function certificateOf({ name, namespace, host, clusterIssuer, labels }: HostCertificate): KubernetesObject {
  return {
    apiVersion: 'cert-manager.io/v1',
    kind: 'Certificate',
    metadata: { name, namespace, labels },
    spec: { secretName: name, dnsNames: [host], issuerRef: { kind: 'ClusterIssuer', name: clusterIssuer } },
  };
}
