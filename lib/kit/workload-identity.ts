import type { Reporter } from '../base/diagnostics';
import type { StringMap } from '../kernel/kubernetes';

export type Cloud = 'aws' | 'gcp' | 'azure';

export interface WorkloadIdentity {
  /**
   * For the service account, as the cloud wants them: `eks.amazonaws.com/role-arn`, `iam.gke.io/gcp-service-account` or
   * `azure.workload.identity/client-id`.
   * @default - none, as with EKS Pod Identity, or a GKE principal that is granted access directly
   */
  readonly annotations?: StringMap;
}

/** The pods' service account has access, and there is no key. */
export interface KeylessCredentials {
  readonly workloadIdentity: WorkloadIdentity;
}

/** What a program's service account and pods must carry. */
export interface PodIdentity {
  readonly annotations?: StringMap;
  readonly podLabels?: StringMap;
}

/** Where a pod trades its service account's token for the cloud's. */
export const TOKEN_SERVICES: Readonly<Record<Cloud, readonly string[]>> = {
  aws: ['https://sts.amazonaws.com', 'http://169.254.170.23'],
  gcp: ['http://169.254.169.254', 'http://169.254.169.252:988'],
  azure: ['https://login.microsoftonline.com'],
};

export function isKeyless(credentials: unknown): credentials is KeylessCredentials {
  return typeof credentials === 'object' && credentials !== null && 'workloadIdentity' in credentials;
}

/** `undefined` for credentials of any other form. Azure gives its token only to pods with a label. */
export function podIdentityOf(credentials: unknown, cloud?: Cloud): PodIdentity | undefined {
  if (!isKeyless(credentials)) return undefined;
  const { annotations } = credentials.workloadIdentity;
  const isAzure =
    cloud === 'azure' || Object.keys(annotations ?? {}).some((key) => key.startsWith('azure.workload.identity/'));
  return { annotations, podLabels: isAzure ? { 'azure.workload.identity/use': 'true' } : undefined };
}

/** Azure's workload identity has no form without an annotation. `report` is at the credentials. */
export function checkAzureIdentity(credentials: unknown, report: Reporter): void {
  const annotation = 'azure.workload.identity/client-id';
  if (isKeyless(credentials) && !credentials.workloadIdentity.annotations?.[annotation]) {
    report.at('workloadIdentity').error(`needs the annotation ${annotation}`);
  }
}
