import type { Construct } from 'constructs';
import { deepMerge, isJsonObject, type JsonObject, type JsonValue, listAt, mapAt, valueAt } from '../../base/json';
import { environmentOf } from '../../kernel/environment';
import { nest } from '../../kernel/images';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { Entry } from '../../kernel/model';
import { addTransform } from '../../kernel/phases';
import { type BuiltCluster, defineRegistry } from '../../kernel/registry';
import { ensurePriorityClass } from './priority-class';
import { rendersAfter, replicaPath, replicaValues } from './replicas';
import { requestsWithin, resourcesFor } from './requests';
import { profileOf, type Sizing, type SizingContext } from './sizing';

const SIZINGS = defineRegistry<{ readonly scope: Construct; readonly sizings: readonly Sizing[] }>('flotilla/sizings');

/** Has the releases and objects in a construct follow `common.profile` and `common.priorityClassName`. */
export function addSizing(scope: Construct, ...sizings: readonly Sizing[]): void {
  ensurePriorityClass(scope);
  SIZINGS.add(scope, { scope, sizings });
  // As a transform it sees the user's values, and so can leave out a default that would contradict them.
  addTransform(scope, sizeAll, { once: SIZINGS.name });
}

function sizeAll(entries: readonly Entry[], cluster: BuiltCluster): Entry[] {
  const all = cluster.all(SIZINGS);
  return entries.map((entry) => {
    const { kind, metadata } = entry.object;
    let sized = entry;
    for (const { scope, sizings } of all) {
      for (const sizing of sizings) {
        const fits = (sizing.kind ?? 'HelmRelease') === kind && (sizing.name ?? metadata.name) === metadata.name;
        if (fits && entry.construct?.node.scopes.includes(scope)) sized = size(scope, sized, sizing);
      }
    }
    return sized;
  });
}

function size(scope: Construct, entry: Entry, sizing: Sizing): Entry {
  const { object, release } = entry;
  const { workloads = [] } = sizing;
  const root = release ? 'spec.values' : 'spec';
  const given = mapAt(object, ...root.split('.'));
  const profile = profileOf(scope);
  const context: SizingContext = {
    profile,
    priorityClassName: environmentOf(scope).common.priorityClassName,
    resources: (...requests) => resourcesFor(profile, ...requests),
    given: (path) => valueAt(given, ...path.split('.')),
  };
  const defaults = deepMerge(
    ...defaultsOf(sizing, context).flatMap(([path, value]) =>
      value === undefined || isSet(given, path) ? [] : [nest(path, value)],
    ),
    ...Object.entries(sizing.appended?.(context) ?? {}).map(([path, items]) =>
      nest(path, [...listAt(context.given(path)), ...items]),
    ),
  );
  const patches = sizing.patches?.(context).filter((patch) => patch !== undefined) ?? [];
  const postRenderers = [{ kustomize: { patches } }, ...listAt(object, 'spec', 'postRenderers')];
  const guards = workloads.flatMap((one) => (one.guard ? [[`${root}.${replicaPath(one)}`, one.guard]] : []));
  return {
    ...entry,
    object: deepMerge(
      object,
      Object.keys(defaults).length > 0 ? nest(root, defaults) : undefined,
      patches.length > 0 ? { spec: { postRenderers } } : undefined,
    ) as KubernetesObject,
    guarded: { ...entry.guarded, ...Object.fromEntries(guards) },
    release: release && { ...release, renders: release.renders && rendersAfter(release.renders, workloads, context) },
  };
}

function defaultsOf(sizing: Sizing, context: SizingContext): (readonly [string, JsonValue | undefined])[] {
  const { requests = {}, priority = [], workloads = [] } = sizing;
  return [
    ...Object.entries(requests).flatMap(([path, wanted]) =>
      Object.entries(requestsWithin(context.given(path), resourcesFor(context.profile, ...wanted).requests)).map(
        ([amount, request]) => [`${path}.requests.${amount}`, request] as const,
      ),
    ),
    ...priority.map((path) => [path, context.priorityClassName] as const),
    ...workloads.flatMap((one) => Object.entries(replicaValues(one, context))),
    ...Object.entries(sizing.defaults?.(context) ?? {}),
  ];
}

/** Also true under a `null`, with which the user removed a block, and in a block that is switched off. */
function isSet(values: JsonObject, path: string): boolean {
  let value: JsonValue | undefined = values;
  for (const step of path.split('.')) {
    if (value === undefined) return false;
    if (!isJsonObject(value) || value.enabled === false) return true;
    value = value[step];
  }
  return value !== undefined;
}
