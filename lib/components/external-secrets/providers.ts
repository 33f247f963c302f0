import { isKeyless, type JsonObject, type SecretHandle } from '../../addon';
import { EXTERNAL_SECRETS_NAMESPACE as namespace } from './chart';
import type { SecretStore } from './props';

/** The keys of each provider's Secret. Vault takes a service account's token, and needs none. */
export const CREDENTIAL_KEYS: Readonly<Record<SecretStore['type'], readonly string[]>> = {
  aws: ['accessKeyId', 'secretAccessKey'],
  gcp: ['serviceAccountKey'],
  azure: ['clientId', 'clientSecret'],
  vault: [],
};

/** EKS Pod Identity serves pods alone, so the operator cannot take it on for another service account. */
export function usesOperatorIdentity(store: SecretStore): boolean {
  return (
    store.type === 'aws' &&
    isKeyless(store.credentials) &&
    !store.credentials.workloadIdentity.annotations?.['eks.amazonaws.com/role-arn']
  );
}

/** A ClusterSecretStore's `provider`. It logs in with `secret` if there is one, and otherwise as the service account. */
export function providerOf(store: SecretStore, account: string, secret: SecretHandle | undefined): JsonObject {
  const serviceAccountRef = { name: account, namespace };
  const key = (name: string): JsonObject => ({ ...secret?.keyRef(name), namespace });
  switch (store.type) {
    case 'aws': {
      const secretRef = { accessKeyIDSecretRef: key('accessKeyId'), secretAccessKeySecretRef: key('secretAccessKey') };
      const keyless = usesOperatorIdentity(store) ? undefined : { jwt: { serviceAccountRef } };
      const { service = 'SecretsManager', region } = store;
      return { aws: { service, region, auth: secret ? { secretRef } : keyless } };
    }
    case 'gcp': {
      const secretRef = { secretAccessKeySecretRef: key('serviceAccountKey') };
      const auth = secret ? { secretRef } : { workloadIdentity: { serviceAccountRef } };
      return { gcpsm: { projectID: store.project, auth } };
    }
    case 'azure': {
      const authSecretRef = { clientId: key('clientId'), clientSecret: key('clientSecret') };
      const auth = secret
        ? { authType: 'ServicePrincipal', authSecretRef }
        : { authType: 'WorkloadIdentity', serviceAccountRef };
      return { azurekv: { vaultUrl: store.vaultUrl, tenantId: store.tenantId, ...auth } };
    }
    case 'vault': {
      const { server, role, authPath = 'kubernetes', path = 'secret', version = 'v2', trustedCa } = store;
      return {
        vault: {
          server,
          path,
          version,
          namespace: store.vaultNamespace,
          caBundle: trustedCa && Buffer.from(trustedCa).toString('base64'),
          auth: { kubernetes: { mountPath: authPath, role, serviceAccountRef } },
        },
      };
    }
  }
}
