import type { ApiServer } from '../support';

const condition = (type: string) => ({
  conditions: [{ type, status: 'True', reason: type, message: '', lastTransitionTime: '2026-01-01T00:00:00Z' }],
});
const ADDRESS = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };

/** The kinds whose health Argo CD judges and Flux does not, with the status that their controllers would write. */
const STATUSES: [apiVersion: string, kind: string, status: object][] = [
  ['networking.k8s.io/v1', 'Ingress', ADDRESS],
  ['cert-manager.io/v1', 'Certificate', condition('Ready')],
  ['cert-manager.io/v1', 'ClusterIssuer', condition('Ready')],
  ['cert-manager.io/v1', 'Issuer', condition('Ready')],
  ['external-secrets.io/v1', 'ClusterSecretStore', condition('Ready')],
  ['external-secrets.io/v1', 'ExternalSecret', condition('Ready')],
  ['monitoring.coreos.com/v1', 'Prometheus', condition('Available')],
  ['policy/v1', 'PodDisruptionBudget', condition('DisruptionAllowed')],
];

/** Stands in for the ingress controller and operators. Gives the API server's objections. */
export async function reportStatus(server: ApiServer): Promise<(string | undefined)[]> {
  const objections = [];
  for (const [apiVersion, kind, status] of STATUSES) {
    for (const object of await server.list(apiVersion, kind)) {
      const isReported = object.status?.conditions?.length || object.status?.loadBalancer?.ingress;
      if (!isReported) objections.push(await server.patch(object, { status }, '/status'));
    }
  }
  return objections;
}
