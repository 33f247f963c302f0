import { deepMerge, type JsonObject, listAt, settle } from '../base/json';
import { toYaml } from '../base/yaml/writer';
import { WIDE_PATCH } from '../kernel/helm/post-renderers';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { Entry } from '../kernel/model';
import { ChartObject, type RoutedPatch } from './chart-object';
import type { ImageChange } from './images';
import type { Patchable } from './patchable';
import { TreeObject } from './tree-object';

/** An entry while patches are applied to it and, if it is a release, to what its chart renders. */
export class PatchedEntry {
  readonly own: TreeObject;
  routed: RoutedPatch[] = [];
  readonly images: ImageChange[] = [];
  private readonly rendered: readonly ChartObject[];

  constructor(readonly entry: Entry) {
    const { object, release } = entry;
    this.own = new TreeObject(object);
    this.rendered = Object.entries(release?.renders ?? {}).flatMap(([kind, names = []]) =>
      names.map((name) => {
        const aliases = release?.aliases?.filter((alias) => alias.kind === kind && alias.name === name) ?? [];
        return new ChartObject(kind, name, object.metadata.namespace ?? '', aliases, (patch) =>
          this.routed.push(patch),
        );
      }),
    );
  }

  get patchables(): Patchable[] {
    return this.own.object ? [this.own, ...this.rendered] : [];
  }

  /** The entry as the patches leave it, or nothing if one deleted it. */
  result(): Entry[] {
    const { entry, routed, images } = this;
    const { object } = this.own;
    if (!object) return [];
    if (object === entry.object && routed.length + images.length === 0) return [entry];
    const patches = routed.map(({ target, body, wide }) => ({
      target,
      patch: (wide ? WIDE_PATCH : '') + toYaml(body),
    }));
    const kustomize = {
      patches: patches.length > 0 ? patches : undefined,
      images: images.length > 0 ? images : undefined,
    };
    const given = listAt(object, 'spec', 'postRenderers');
    const postRenderers = [...given, ...(routed.length + images.length > 0 ? [{ kustomize }] : [])];
    const { apiVersion, kind, metadata, ...content } = settle(
      postRenderers.length > given.length ? deepMerge(object, { spec: { postRenderers } }) : object,
    ) as JsonObject;
    return [{ ...entry, object: { apiVersion, kind, metadata, ...content } as KubernetesObject }];
  }
}
