import { isJsonObject, type JsonValue, valueAt } from '../base/json';

/** The file through which Fleet gives a kustomization the chart's objects. */
export const CHART_OUTPUT = 'fleet-manifests.yaml';

/**
 * A bundle's kustomization that Rancher Fleet is to run itself. It travels among a release's post-renderers, under the
 * key `kustomization`, which no other engine is ever given.
 */
export type OwnKustomization = {
  /** The folder of its kustomization.yaml. */
  readonly dir: string;
  /** The text of each file that it needs, by its path in the bundle. */
  readonly files: { readonly [path: string]: string };
};

export function ownKustomizationOf(renderer: JsonValue): OwnKustomization | undefined {
  const own = valueAt(renderer, 'kustomization');
  return isJsonObject(own) ? (own as OwnKustomization) : undefined;
}

/** Whether kustomize would fetch an entry that is no file on disk. */
export function isRemoteResource(entry: string): boolean {
  return /:\/\/|^git@|^[\w-]+(\.[\w-]+)+\/[^/]+\/./.test(entry);
}
