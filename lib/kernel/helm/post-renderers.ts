import type { Construct } from 'constructs';
import { type JsonObject, settle } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import { usePullSecrets } from '../images';
import type { Placement } from '../placement';

/** The objects that a patch is for. Both fields are regular expressions that match the whole text. */
export type PostRenderTarget = { readonly kind: string; readonly name?: string };

/** Starts each copy of a user's patch whose target is wider than one object. Some of the copies may change nothing. */
export const WIDE_PATCH = '# For each object that fits a wider target\n';

/** Starts a patch for a kind that the chart may not render, so that `verify` accepts that it changes nothing. */
export const OPTIONAL_PATCH = '# If the chart renders this kind\n';

/** A post-renderer's strategic-merge patch. With a target, kustomize ignores the patch's own kind and name. */
export function mergePatch(target: PostRenderTarget, body: JsonObject): JsonObject {
  const head = { apiVersion: 'v1', kind: 'Any' };
  const metadata = { name: 'any', ...(body.metadata as JsonObject | undefined) };
  return { target, patch: toYaml({ ...head, ...(settle(body) as JsonObject), metadata }) };
}

/** The `spec` of a HelmRelease that applies patches; absent when there are none. */
export function patching(...patches: readonly (JsonObject | undefined)[]): JsonObject | undefined {
  const given = patches.filter((patch) => patch !== undefined);
  return given.length > 0 ? { postRenderers: [{ kustomize: { patches: given } }] } : undefined;
}

/** Places the pods of a workload whose chart has no value for it, and gives them the pull Secret if asked to. */
export function podPatch(
  scope: Construct,
  target: PostRenderTarget,
  placement: Placement,
  pullSecretIn?: string,
): JsonObject | undefined {
  const imagePullSecrets = pullSecretIn === undefined ? undefined : usePullSecrets(scope, pullSecretIn);
  const pod = { ...placement, imagePullSecrets };
  if (Object.values(pod).every((value) => value === undefined)) return undefined;
  const spec = { template: { spec: pod } };
  return mergePatch(target, { spec: target.kind === 'CronJob' ? { jobTemplate: { spec } } : spec });
}
