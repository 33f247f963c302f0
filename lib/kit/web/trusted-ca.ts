import { createHash } from 'node:crypto';
import type { StringMap } from '../../kernel/kubernetes';
import type { Unit } from '../../kernel/unit';

/** A ConfigMap of additional CA certificates, and the settings that make a Go program trust them. */
export interface TrustedCa {
  readonly configMap: string;
  readonly mountPath: string;
  readonly env: StringMap;
  /** They restart the program when the authorities change. */
  readonly podAnnotations: StringMap;
}

export function addTrustedCa(unit: Unit, namespace: string, pem: string, mountPath: string): TrustedCa {
  const configMap = 'oidc-trusted-ca';
  unit.add({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: configMap, namespace }, data: { 'ca.crt': pem } });
  return {
    configMap,
    mountPath,
    env: { SSL_CERT_DIR: `/etc/ssl/certs:${mountPath}` },
    podAnnotations: { 'checksum/trusted-ca': createHash('sha256').update(pem).digest('hex') },
  };
}
