import { ConstraintTemplate } from '../../../imports/templates.gatekeeper.sh';
import type { KubernetesObject } from '../../addon';
import { REGO_BY_KIND } from './rego';

const WORKLOADS = [
  { apiGroups: [''], kinds: ['Pod'] },
  { apiGroups: ['apps'], kinds: ['DaemonSet', 'Deployment', 'StatefulSet'] },
  { apiGroups: ['batch'], kinds: ['CronJob', 'Job'] },
];

const CONSTRAINTS = [
  { name: 'enforce-deployment-and-pod-security-controls', kind: 'SecurityControls', kinds: WORKLOADS },
  { name: 'liveness-probe', kind: 'K8sLivenessProbe', kinds: WORKLOADS },
  { name: 'readiness-probe', kind: 'K8sReadinessProbe', kinds: WORKLOADS },
  {
    name: 'unique-ingress-host',
    kind: 'K8sUniqueIngressHost',
    kinds: [{ apiGroups: ['networking.k8s.io'], kinds: ['Ingress'] }],
  },
];

/** What rules can look up among the cluster's objects: ours, and those that users wrote for KFD. */
export const SYNCED_KINDS = [
  { group: '', version: 'v1', kind: 'Service' },
  { group: 'networking.k8s.io', version: 'v1', kind: 'Ingress' },
  ...WORKLOADS.flatMap(({ apiGroups: [group], kinds }) => kinds.map((kind) => ({ group, version: 'v1', kind }))),
];

export function constraintTemplates(): KubernetesObject[] {
  return Object.entries(REGO_BY_KIND).map(([kind, rules]) => {
    const name = kind.toLowerCase();
    const source = { version: 'v1', rego: `package ${name}\n${rules}` };
    return ConstraintTemplate.manifest({
      metadata: { name },
      spec: {
        crd: { spec: { names: { kind } } },
        targets: [{ target: 'admission.k8s.gatekeeper.sh', code: [{ engine: 'Rego', source }] }],
      },
    });
  });
}

/** Gatekeeper makes these kinds' CRDs at run time, so there is nothing to import. */
export function constraints(enforcementAction: string): KubernetesObject[] {
  return CONSTRAINTS.map(({ name, kind, kinds }) => ({
    apiVersion: 'constraints.gatekeeper.sh/v1beta1',
    kind,
    metadata: { name },
    spec: { enforcementAction, match: { kinds } },
  }));
}
