import type { JsonObject } from '../../core/json';
import type { Placement } from '../../core/placement';
import { DOLLAR_VARIABLE, escapeTemplates } from './escape';
import type { DexExpiry } from './props';

/** Where KFD mounts it, so that a connector's `rootCA` still finds `ca.crt`. */
const CA_FOLDER = '/etc/dex/tls';

export interface DexSettings {
  readonly host: string;
  readonly placement: Placement;
  readonly expiry?: DexExpiry;
  /** With variables in place of their secrets, as are the clients. */
  readonly connectors: readonly JsonObject[];
  readonly staticClients: readonly JsonObject[];
  readonly variables: readonly JsonObject[];
  /** A ConfigMap with further authorities, and a hash of it that restarts Dex when they change. */
  readonly trustedCa?: { readonly name: string; readonly checksum: string };
}

export function dexValues(settings: DexSettings): JsonObject {
  const { host, placement, expiry, connectors, staticClients, variables, trustedCa } = settings;
  const ca = trustedCa && 'trusted-ca';
  return {
    ...placement,
    config: escapeTemplates({
      issuer: `https://${host}`,
      storage: { type: 'kubernetes', config: { inCluster: true } },
      oauth2: { skipApprovalScreen: true },
      expiry: { signingKeys: expiry?.signingKeys ?? '6h', idTokens: expiry?.idTokens ?? '24h' },
      connectors,
      staticClients,
    }),
    env: { [DOLLAR_VARIABLE]: '$', SSL_CERT_DIR: ca && `/etc/ssl/certs:${CA_FOLDER}` },
    envVars: variables,
    podAnnotations: trustedCa && { 'checksum/trusted-ca': trustedCa.checksum },
    podSecurityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    volumes: ca && [{ name: ca, configMap: { name: trustedCa.name } }],
    volumeMounts: ca && [{ name: ca, mountPath: CA_FOLDER, readOnly: true }],
  };
}
