import type { ChartFacts } from '../../kernel/helm/chart-facts';
import { preferApart } from '../workloads';
import type { Replicated, SizingContext, ValuesByPath } from './sizing';

type Renders = NonNullable<ChartFacts['renders']>;

/** The budget of the charts that have this switch. */
export const ONE_AT_A_TIME: ValuesByPath = { podDisruptionBudget: { enabled: true, maxUnavailable: 1 } };

const PROFILES = ['small', 'standard', 'ha'];

const under = ({ at }: Replicated, path: string): string => (at === undefined ? path : `${at}.${path}`);

export function replicaPath(workload: Replicated): string {
  return under(workload, workload.key ?? 'replicas');
}

interface Plan {
  readonly replicas: number;
  readonly budget?: ValuesByPath;
  readonly autoscaled: boolean;
}

function planOf(workload: Replicated, { profile, given }: SizingContext): Plan {
  const { budget, autoscaleTo } = workload;
  const chosen = given(replicaPath(workload));
  const replicas = Number(chosen ?? workload.replicas[PROFILES.indexOf(profile)]);
  const isFree = (path: string): boolean => given(under(workload, path)) === undefined;
  const ha = profile === 'ha' && given(under(workload, 'enabled')) !== false;
  return {
    replicas,
    // A budget would keep the only replica's node from ever being drained.
    budget: ha && replicas > 1 && typeof budget === 'object' && Object.keys(budget).every(isFree) ? budget : undefined,
    autoscaled: ha && autoscaleTo !== undefined && chosen === undefined && isFree('autoscaling'),
  };
}

export function replicaValues(workload: Replicated, context: SizingContext): ValuesByPath {
  const { replicas, budget, autoscaled } = planOf(workload, context);
  const { spread, autoscaleTo: maxReplicas } = workload;
  const values: ValuesByPath = {
    [workload.key ?? 'replicas']: replicas,
    ...budget,
    affinity: spread && context.profile === 'ha' ? preferApart(spread) : undefined,
    autoscaling: autoscaled ? { enabled: true, minReplicas: replicas, maxReplicas } : undefined,
  };
  return Object.fromEntries(Object.entries(values).map(([path, value]) => [under(workload, path), value]));
}

/** A chart's objects with the budgets and autoscalers of the profile, so that users' patches find them. */
export function rendersAfter(renders: Renders, workloads: readonly Replicated[], context: SizingContext): Renders {
  const result = { ...renders };
  const put = (kind: string, name: string, exists: boolean): void => {
    const others = (result[kind] ?? []).filter((other) => other !== name);
    if (exists || result[kind]) result[kind] = exists ? [...others, name] : others;
  };
  for (const workload of workloads) {
    const { name } = workload;
    if (name === undefined) continue;
    const { replicas, budget, autoscaled } = planOf(workload, context);
    if (workload.budget === 'automatic') put('PodDisruptionBudget', name, replicas > 1);
    if (budget) put('PodDisruptionBudget', name, true);
    if (autoscaled) put('HorizontalPodAutoscaler', name, true);
  }
  return result;
}
