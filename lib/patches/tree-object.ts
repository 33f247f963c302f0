import { type FieldPath, formatPath } from '../base/diagnostics';
import { isJsonObject, type JsonValue, stringAt, toPointer, valueAt } from '../base/json';
import { apiOf, groupOf, type KubernetesObject } from '../kernel/kubernetes';
import { applyJsonPatch } from './json-patch';
import { PatchError } from './patch-error';
import type { Identity, Patchable } from './patchable';
import type { Patch } from './read-patches';
import { strategicMerge } from './strategic-merge';
import { type PatchTarget, targetMatcher } from './target';

/** An object that we write ourselves, which is patched at once. */
export class TreeObject implements Patchable {
  /** `object` is `undefined` once a patch has deleted it. */
  constructor(public object: KubernetesObject | undefined) {}

  get identities(): Identity[] {
    const { object } = this;
    return object ? [{ kind: object.kind, name: object.metadata.name, namespace: object.metadata.namespace }] : [];
  }

  isNamedBy(patch: KubernetesObject): boolean {
    const { object } = this;
    if (!object || object.metadata.name !== patch.metadata.name || apiOf(object) !== apiOf(patch)) return false;
    const { namespace } = object.metadata;
    return namespace === undefined || namespace === (patch.metadata.namespace ?? 'default');
  }

  isSelectedBy(target: PatchTarget): boolean {
    const { object } = this;
    if (!object) return false;
    // `{ name: grafana }` means the workload, not the Flux objects that happen to share its name.
    if (groupOf(object).endsWith('.toolkit.fluxcd.io') && !target.kind && !target.group) return false;
    return targetMatcher(target)(object);
  }

  apply({ body, options, report }: Patch): void {
    const { object } = this;
    if (!object) return;
    if (isJsonObject(body)) {
      this.object = strategicMerge(object, body, options);
      for (const path of object.kind === 'HelmRelease'
        ? nullsIn(valueAt(body, 'spec', 'values'), ['spec', 'values'])
        : []) {
        report.warn(
          `the null at ${formatPath(path)} removes our value, so the chart's own default applies`,
          `to hand the chart a null, use the JSON patch [{ op: add, path: ${toPointer(path)}, value: null }]`,
        );
      }
      return;
    }
    const patched = applyJsonPatch(object, body);
    if (![['apiVersion'], ['kind'], ['metadata', 'name']].every((path) => stringAt(patched, ...path))) {
      throw new PatchError('the patch leaves it without apiVersion, kind or metadata.name');
    }
    this.object = patched;
  }
}

function nullsIn(value: JsonValue | undefined, path: FieldPath): FieldPath[] {
  if (value === null) return [path];
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, item]) => nullsIn(item, [...path, key])) : [];
}
