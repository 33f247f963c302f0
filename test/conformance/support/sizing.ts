import { describeObject } from '../../../lib/kernel/kubernetes';
import { selects } from '../../../lib/kernel/selectors';
import { quantityValue } from '../../../lib/kit/resources';
import { podSpecsOf } from '../../../lib/review/objects';
import type { Rendered } from './render';

export interface Workload {
  readonly owner: any;
  readonly name: string;
  readonly containers: any[];
  readonly initContainers: any[];
  readonly priorityClassName?: string;
  /** The least that run; a DaemonSet has `perNode`, and a Job none. */
  readonly replicas: number | 'perNode';
  readonly claims: any[];
}

const operated = (owner: any, name: string, fields: Partial<Workload>): Workload => ({
  owner,
  name,
  containers: [],
  initContainers: [],
  replicas: 1,
  claims: [],
  ...fields,
});

/** The pods that operators make of custom resources. Their sidecars count only where the resource sizes them. */
function operatedBy(owner: any): Workload[] {
  const { kind, spec } = owner;
  const name = describeObject(owner);
  if (['Prometheus', 'PrometheusAgent', 'Alertmanager'].includes(kind)) {
    const claims = spec.storage?.volumeClaimTemplate ? [spec.storage.volumeClaimTemplate] : [];
    const containers = [spec, ...(spec.thanos?.image ? [spec.thanos] : [])];
    return [
      operated(owner, name, { containers, claims, replicas: spec.replicas, priorityClassName: spec.priorityClassName }),
    ];
  }
  if (kind === 'Logging') {
    const { resources, configReloaderResources, scaling, bufferStorageVolume, podPriorityClassName } = spec.fluentd;
    const containers = [{ resources }, { resources: configReloaderResources }];
    return [
      operated(owner, name, {
        containers,
        claims: [bufferStorageVolume.pvc],
        replicas: scaling.replicas,
        priorityClassName: podPriorityClassName,
      }),
    ];
  }
  if (kind === 'FluentbitAgent')
    return [
      operated(owner, name, { containers: [spec], replicas: 'perNode', priorityClassName: spec.podPriorityClassName }),
    ];
  if (kind === 'HostTailer' || kind === 'EventTailer') {
    const tailers = kind === 'EventTailer' ? [spec] : [...(spec.fileTailers ?? []), ...(spec.systemdTailers ?? [])];
    const containers = tailers.map((tailer) => tailer.containerOverrides ?? {});
    const { priorityClassName } = spec.workloadOverrides ?? {};
    return [operated(owner, name, { containers, priorityClassName, replicas: kind === 'HostTailer' ? 'perNode' : 1 })];
  }
  return [];
}

export function workloadsOf(rendered: Rendered): Workload[] {
  return rendered.objects.flatMap((owner): Workload[] => {
    const { kind, metadata, spec } = owner;
    const scaler = rendered
      .all('HorizontalPodAutoscaler')
      .find((one) => one.spec.scaleTargetRef.name === metadata.name);
    const runs = ['Deployment', 'StatefulSet'].includes(kind) ? (scaler?.spec.minReplicas ?? spec.replicas ?? 1) : 0;
    const own = podSpecsOf(owner).map((pod: any) =>
      operated(owner, describeObject(owner), {
        containers: pod.containers,
        initContainers: pod.initContainers ?? [],
        priorityClassName: pod.priorityClassName,
        replicas: kind === 'DaemonSet' ? 'perNode' : runs,
        claims: spec.volumeClaimTemplates ?? [],
      }),
    );
    return own.length > 0 ? own : operatedBy(owner);
  });
}

export function lacksRequests({ containers, initContainers }: Workload): boolean {
  return [...containers, ...initContainers].some(
    ({ resources }) => !resources?.requests?.cpu || !resources.requests.memory,
  );
}

/** The workloads with a second replica that nothing sends to another node. */
export function unspread(rendered: Rendered): string[] {
  return workloadsOf(rendered)
    .filter(({ owner, replicas }) => owner.spec.template && Number(replicas) > 1)
    .filter(({ owner }) => {
      const { metadata, spec } = owner.spec.template;
      const apart = spec.affinity?.podAntiAffinity ?? {};
      return ![
        ...(spec.topologySpreadConstraints ?? []),
        ...(apart.requiredDuringSchedulingIgnoredDuringExecution ?? []),
        ...(apart.preferredDuringSchedulingIgnoredDuringExecution ?? []).map((one) => one.podAffinityTerm),
      ].some((term) => term.topologyKey === 'kubernetes.io/hostname' && selects(term.labelSelector, metadata.labels));
    })
    .map(({ owner }) => owner.metadata.name);
}

/** The budgets under which no pod could ever be evicted. */
export function blockingBudgets(rendered: Rendered): string[] {
  const workloads = workloadsOf(rendered);
  return rendered
    .all('PodDisruptionBudget')
    .filter(({ metadata, spec }) =>
      workloads.some(
        ({ owner, replicas }) =>
          Number(replicas) > 0 &&
          owner.metadata.namespace === metadata.namespace &&
          (owner.spec.template
            ? selects(spec.selector, owner.spec.template.metadata.labels)
            : owner.metadata.name === metadata.name) &&
          spec.minAvailable >= replicas,
      ),
    )
    .map(describeObject);
}

/** The requests of what runs all the time, in cores and GiB. */
export function totalsOf(rendered: Rendered) {
  const workloads = workloadsOf(rendered);
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const of = (holders: any[], amount: string) =>
    sum(holders.map(({ resources }) => quantityValue(String(resources.requests[amount]))));
  const shared = (measure: (workload: Workload) => number) =>
    sum(workloads.map((one) => (one.replicas === 'perNode' || one.replicas === 0 ? 0 : one.replicas * measure(one))));
  const onNode = workloads.filter(({ replicas }) => replicas === 'perNode').flatMap(({ containers }) => containers);
  const claimed = (claims: any[]) =>
    of(
      claims.map(({ spec }) => spec),
      'storage',
    );
  return {
    cpu: shared(({ containers }) => of(containers, 'cpu')),
    memory: shared(({ containers }) => of(containers, 'memory')) / 2 ** 30,
    storage: (shared(({ claims }) => claimed(claims)) + claimed(rendered.all('PersistentVolumeClaim'))) / 2 ** 30,
    nodeCpu: of(onNode, 'cpu'),
    nodeMemory: of(onNode, 'memory') / 2 ** 30,
  };
}
