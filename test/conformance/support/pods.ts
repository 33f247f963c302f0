import { describeObject } from '../../../lib/kernel/kubernetes';
import type { Placement } from '../../../lib/kernel/placement';
import { podSpecsOf } from '../../../lib/review/objects';
import type { Rendered } from './render';

/** Their `spec` has a pod's `nodeSelector`, `tolerations` and `imagePullSecrets`. */
const OPERATED = ['Prometheus', 'PrometheusAgent', 'Alertmanager', 'ThanosRuler'];

/** Every pod template, hooks included. */
export function podsOf(rendered: Rendered): { owner: any; spec: any }[] {
  return rendered.objects.flatMap((owner) =>
    (OPERATED.includes(owner.kind) ? [owner.spec] : podSpecsOf(owner)).map((spec) => ({ owner, spec })),
  );
}

export interface PlacementExceptions {
  /** Workloads that serve every node: they must tolerate, and must not be confined. */
  perNode?: readonly string[];
  /** Workloads that take no placement. */
  unplaced?: readonly string[];
}

export function placementProblems(
  rendered: Rendered,
  { nodeSelector = {}, tolerations = [] }: Placement,
  { perNode = [], unplaced = [] }: PlacementExceptions = {},
): string[] {
  const pods = podsOf(rendered);
  const problems = pods.flatMap(({ owner, spec }) => {
    if (unplaced.includes(owner.metadata.name)) return [];
    const confined = !perNode.includes(owner.metadata.name);
    const tolerates = (wanted: any) =>
      spec.tolerations?.some(
        (has: any) =>
          Object.keys(wanted).every((key) => has[key] === wanted[key]) ||
          (has.operator === 'Exists' && !has.key && (has.effect ?? wanted.effect) === wanted.effect),
      );
    return [
      ...Object.entries(nodeSelector)
        .filter(([key, value]) => (spec.nodeSelector?.[key] === value) !== confined)
        .map(([key]) => (confined ? `lacks the node selector ${key}` : `is confined by ${key}`)),
      ...tolerations.filter((wanted) => !tolerates(wanted)).map(({ key }) => `lacks the toleration ${key}`),
    ].map((problem) => `${describeObject(owner)} ${problem}`);
  });
  const unknown = [...perNode, ...unplaced].filter((name) => !pods.some(({ owner }) => owner.metadata.name === name));
  return [...problems, ...unknown.map((name) => `there is no workload ${name}`)];
}

/** The pods that get the pull Secret neither themselves nor through their ServiceAccount. */
export function pullSecretProblems(rendered: Rendered, secret: string): string[] {
  return podsOf(rendered).flatMap(({ owner, spec }) => {
    const account = rendered
      .all('ServiceAccount')
      .find(
        ({ metadata }) => metadata.name === spec.serviceAccountName && metadata.namespace === owner.metadata.namespace,
      );
    const secrets = spec.imagePullSecrets?.length ? spec.imagePullSecrets : (account?.imagePullSecrets ?? []);
    return secrets.some((entry: any) => entry?.name === secret)
      ? []
      : [`${describeObject(owner)} lacks the pull Secret`];
  });
}
