import type { JsonObject, Placement, TrustedCa } from '../../addon';
import { DOLLAR_VARIABLE, escapeTemplates } from './escape';
import type { DexExpiry } from './props';

export interface DexSettings {
  readonly host: string;
  readonly placement: Placement;
  readonly expiry?: DexExpiry;
  /** With variables in place of their secrets, as are the clients. */
  readonly connectors: readonly JsonObject[];
  readonly staticClients: readonly JsonObject[];
  readonly variables: readonly JsonObject[];
  readonly trustedCa?: TrustedCa;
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
    env: { [DOLLAR_VARIABLE]: '$', ...trustedCa?.env },
    envVars: variables,
    podAnnotations: trustedCa?.podAnnotations,
    // The image names its user, and the kubelet can check only a number.
    podSecurityContext: {
      runAsNonRoot: true,
      runAsUser: 1001,
      runAsGroup: 1001,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    volumes: ca && [{ name: ca, configMap: { name: trustedCa.configMap } }],
    volumeMounts: ca && [{ name: ca, mountPath: trustedCa.mountPath, readOnly: true }],
  };
}
