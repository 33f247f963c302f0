import { isJsonObject, type JsonValue } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import { hashedName } from './generators';
import type { PatchedEntry } from './patched-entry';
import type { PatchBody } from './read-patches';

/** Puts the hash of its content into a ConfigMap's name, and into every reference from its namespace. */
export function hashConfigMapName({ own }: PatchedEntry, entries: readonly PatchedEntry[]): void {
  if (!own.object) return;
  const { name, namespace } = own.object.metadata;
  const hashed = hashedName(own.object);
  own.object = { ...own.object, metadata: { ...own.object.metadata, name: hashed } };

  // Field names tell a reference, so that those in chart values and custom resources follow too.
  const follow = (value: JsonValue, keys: readonly string[]): JsonValue => {
    if (Array.isArray(value)) return value.map((item: JsonValue) => follow(item, keys));
    if (isJsonObject(value)) {
      const below = (key: string): string[] => [value.kind === 'ConfigMap' ? 'configMap' : (keys.at(-1) ?? ''), key];
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && follow(item, below(key))]));
    }
    const key = keys.at(-1) === 'name' ? keys.at(-2) : keys.at(-1);
    return value === name && /configmap/i.test(key ?? '') ? hashed : value;
  };
  const inPatch = (body: PatchBody): PatchBody =>
    isJsonObject(body)
      ? (follow(body, []) as PatchBody)
      : body.map((step) => {
          const keys = step.path.split('/').filter((key) => !/^(-|\d+)$/.test(key));
          return step.value ? { ...step, value: follow(step.value, keys) } : step;
        });

  for (const entry of entries) {
    const { object } = entry.own;
    if (!object || object.metadata.namespace !== namespace || object.kind === 'ConfigMap') continue;
    entry.own.object = follow(object, []) as KubernetesObject;
    entry.routed = entry.routed.map((patch) => ({ ...patch, body: inPatch(patch.body) }));
  }
}
