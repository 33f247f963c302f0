import type { JsonObject } from '../../base/json';
import { mergePatch, OPTIONAL_PATCH, type PostRenderTarget } from '../../kernel/helm/post-renderers';

/** Lays fields over the pods of a workload, which the user's values may have switched off. */
export function podFields(target: PostRenderTarget, pod: JsonObject): JsonObject | undefined {
  if (Object.values(pod).every((value) => value === undefined)) return undefined;
  const spec = { template: { spec: pod } };
  const patch = mergePatch(target, { spec: target.kind === 'CronJob' ? { jobTemplate: { spec } } : spec });
  return { ...patch, patch: OPTIONAL_PATCH + patch.patch };
}
