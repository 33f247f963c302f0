import type { FieldPath } from '../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, listAt, mapAt } from '../base/json';
import { apiOf, groupOf, isCrd, type KubernetesObject, podTemplateOf } from '../kernel/kubernetes';

export function servedVersions(crd: KubernetesObject): string[] {
  return listAt(crd, 'spec', 'versions').flatMap((version) =>
    isJsonObject(version) && version.served ? [String(version.name)] : [],
  );
}

/** Whether a claim, written as `group` or `group/Kind`, includes a `group/Kind`. */
export function coversApi(claim: string, api: string): boolean {
  return api === claim || api.startsWith(`${claim}/`);
}

/** Whether an object describes or matches others, so that the names in it are not references of its own. */
export function holdsPatterns(object: KubernetesObject): boolean {
  return (
    isCrd(object) ||
    /(^|\.)(kyverno\.io|gatekeeper\.sh)$|^admissionregistration\.k8s\.io$|^rbac\./.test(groupOf(object))
  );
}

/** The pod specs of a built-in workload. */
export function podSpecsOf(object: KubernetesObject): JsonObject[] {
  if (!/^(\/Pod|\/ReplicationController|(apps|batch)\/\w+)$/.test(apiOf(object))) return [];
  const template = podTemplateOf(object);
  return template ? [mapAt(template, 'spec')] : [];
}

/** Calls `visit` for every value at any depth, with the map or list that holds it. `path` is reused: copy it to keep it. */
export function walk(
  root: JsonValue | undefined,
  visit: (value: JsonValue, path: FieldPath, holder: JsonValue) => void,
  path: (string | number)[] = [],
): void {
  if (typeof root !== 'object' || root === null) return;
  for (const [key, value] of Array.isArray(root) ? root.entries() : Object.entries(root)) {
    if (value === undefined) continue;
    path.push(key);
    visit(value, path, root);
    walk(value, visit, path);
    path.pop();
  }
}

/** The text under each key of a Secret or ConfigMap. */
export function textsOf(object: KubernetesObject): Record<string, string> {
  const decode = (value: unknown): string =>
    object.kind === 'Secret' ? Buffer.from(String(value), 'base64').toString() : String(value);
  return Object.fromEntries([
    ...Object.entries(mapAt(object, 'data')).map(([key, value]) => [key, decode(value)]),
    ...Object.entries(mapAt(object, 'stringData')).map(([key, value]) => [key, String(value)]),
  ]);
}

/** The object with a Secret's data as text, so that what is in it can be searched and compared. */
export function readable(object: KubernetesObject): JsonObject {
  return apiOf(object) === '/Secret' ? { ...object, stringData: undefined, data: textsOf(object) } : object;
}
