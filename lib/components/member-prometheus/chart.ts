import { type ChartFacts, toYaml } from '../../addon';
import { AGENT_FACTS } from '../kube-prometheus-stack/chart';
import { SIDECAR_SERVICE } from '../thanos/sidecar';

/** Not `prometheus-operator`: Bitnami's chart has a Deployment of that name, with another selector. */
export const OPERATOR = 'fleet-prometheus-operator';

const PROMETHEUS = 'prometheus-prometheus';
const PROGRAMS = [OPERATOR, PROMETHEUS, 'kube-state-metrics', 'node-exporter'];
const CONTROL_PLANE = ['coredns', 'kube-controller-manager', 'kube-etcd', 'kube-proxy', 'kube-scheduler'].map(
  (name) => `prometheus-${name}`,
);

/** The monitoring module's chart, with its own CRDs, and with nothing that shows or alerts. */
export function memberFacts(carriedSecret: string | undefined): ChartFacts {
  return {
    ...AGENT_FACTS,
    provides: ['monitoring.coreos.com'],
    needs: undefined,
    aliases: undefined,
    renders: {
      ClusterRole: PROGRAMS,
      ClusterRoleBinding: PROGRAMS,
      ConfigMap: ['node-exporter-rbac-config'],
      DaemonSet: ['node-exporter'],
      Deployment: [OPERATOR, 'kube-state-metrics'],
      MutatingWebhookConfiguration: ['prometheus-admission'],
      ValidatingWebhookConfiguration: ['prometheus-admission'],
      Prometheus: [PROMETHEUS],
      Secret: carriedSecret === undefined ? [] : [carriedSecret],
      Service: [...PROGRAMS, ...CONTROL_PLANE, SIDECAR_SERVICE],
      ServiceAccount: PROGRAMS,
      ServiceMonitor: [...PROGRAMS, ...CONTROL_PLANE, 'prometheus-apiserver', 'prometheus-kubelet'],
    },
  };
}

/**
 * The sidecar's Service has one name under both charts, so that the hub need not know which a member has. It loses the
 * HTTP port, which asks for no certificate.
 */
export const SIDECAR_SERVICE_PATCH = {
  target: { kind: 'Service', name: '.+-thanos-external' },
  patch: toYaml([
    { op: 'replace', path: '/metadata/name', value: SIDECAR_SERVICE },
    { op: 'remove', path: '/spec/ports/1' },
  ]),
};
