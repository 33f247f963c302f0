import type { Construct } from 'constructs';
import { ClusterIssuer } from '../../../imports/cert-manager.io';
import {
  deepMerge,
  environmentOf,
  type GatewayParent,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  type KeylessCredentials,
  type KubernetesObject,
  type Placement,
  parentRefOf,
  refuseCredentials,
  requireSecret,
  stringAt,
  Unit,
} from '../../addon';
import { SOLVED_ON_GATEWAY } from './certificates';
import { CERT_MANAGER_NAMESPACE } from './chart';

const LETS_ENCRYPT = 'https://acme-v02.api.letsencrypt.org/directory';

/** Where HTTP-01 challenges are answered. */
export interface HttpChallenges {
  /** With no class, on the cluster's default. */
  readonly ingress?: { readonly ingressClassName?: string };
  /** Beside an ingress controller, only for the Gateway's own certificates. */
  readonly gateway?: GatewayParent;
}

export interface AcmeIssuer {
  readonly name: string;
  readonly email: string;
  readonly server?: string;
  /** The user's own. */
  readonly solvers?: readonly JsonObject[];
  /** Those of the dns module's zones, whose Secrets are listed already. */
  readonly zoneSolvers: readonly JsonObject[];
  readonly credentials?: KeylessCredentials;
  readonly http?: HttpChallenges;
}

/** The issuer's unit is a leaf: an ACME account that cannot be registered must hold up nothing else. */
export function addClusterIssuer(scope: Construct, issuer: AcmeIssuer, placement: Placement): void {
  const { name, email, server = LETS_ENCRYPT, http, zoneSolvers } = issuer;
  const { report, common } = environmentOf(scope);
  const namespace = CERT_MANAGER_NAMESPACE;
  // A solver pod runs in the namespace of the Ingress that it validates, so it uses that namespace's pull Secret.
  const imagePullSecrets = common.imagePullSecret ? [{ name: common.imagePullSecret }] : undefined;
  const pod = { ...placement, imagePullSecrets };
  const podTemplate = Object.values(pod).some(Boolean) ? { spec: pod } : undefined;
  const solvers = issuer.solvers ?? [...httpSolvers(http ?? {}, podTemplate), ...zoneSolvers];
  refuseCredentials(
    scope,
    issuer.solvers ?? [],
    'name a Secret in a field that ends in SecretRef',
    report.at('certManager', 'clusterIssuer', 'solvers'),
  );
  const account = ClusterIssuer.manifest({
    metadata: { name },
    spec: { acme: { email, server, privateKeySecretRef: { name } } },
  });
  new Unit(scope, 'cert-manager-config')
    .add(deepMerge(account, { spec: { acme: { solvers } } }) as KubernetesObject)
    .makesAtRunTime({ kind: 'Secret', namespace, name });
  for (const reference of secretRefsIn(issuer.solvers)) {
    requireSecret(scope, {
      ...reference,
      namespace,
      description: "Credentials for the issuer's DNS provider",
      field: report.at('certManager', 'clusterIssuer', 'solvers').recordedField,
      from: 'user',
    });
  }
}

function httpSolvers({ ingress, gateway }: HttpChallenges, podTemplate: JsonObject | undefined): JsonObject[] {
  const onIngress = ingress && { http01: { ingress: { ...ingress, podTemplate } } };
  const onGateway = gateway && {
    selector: ingress && { matchLabels: SOLVED_ON_GATEWAY },
    http01: { gatewayHTTPRoute: { parentRefs: [{ kind: 'Gateway', ...parentRefOf(gateway, false) }], podTemplate } },
  };
  return [onIngress, onGateway].filter((solver) => solver !== undefined);
}

/** cert-manager's name for every field that selects a key of a Secret ends in `SecretRef`. */
function secretRefsIn(value: JsonValue | undefined): { name: string; keys: string[] }[] {
  if (Array.isArray(value)) return value.flatMap(secretRefsIn);
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([field, content]) => {
    const name = stringAt(content, 'name');
    const key = stringAt(content, 'key');
    return field.endsWith('SecretRef') && name ? [{ name, keys: key ? [key] : [] }] : secretRefsIn(content);
  });
}
