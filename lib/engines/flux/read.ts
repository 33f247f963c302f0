import { posix } from 'node:path';
import { deepMerge, type JsonValue, listAt, mapAt, stringAt } from '../../base/json';
import { apiOf, type KubernetesObject, NEVER_PRUNE } from '../../kernel/kubernetes';
import { brokenTree } from '../broken-tree';
import { withoutStampLine } from '../chart-stamp';
import type { ClusterContent, TreeObject, TreeUnit } from '../cluster-tree';
import type { TreeFiles } from '../tree-files';
import { isSealedFileMark } from './flux-objects';
import { withoutStamp } from './local-charts';

const FLUX_KUSTOMIZATION = 'kustomize.toolkit.fluxcd.io/Kustomization';

/** Reads what Flux would apply: the files that each kustomization.yaml lists. */
export function readFlux(files: TreeFiles, folder: string): ClusterContent {
  const kustomizations = resourcesOf(files, `${folder}flux/`).filter(
    ({ object }) => apiOf(object) === FLUX_KUSTOMIZATION,
  );
  const byName = new Map(kustomizations.map((entry) => [entry.object.metadata.name, entry]));
  const units = new Map<string, TreeUnit>();
  const read = (name: string, owner: TreeObject, waiting: readonly string[]): TreeUnit => {
    const known = units.get(name);
    if (known) return known;
    const { object, file } = owner;
    if (waiting.includes(name)) throw brokenTree(file, `units wait for each other: ${[...waiting, name].join(' -> ')}`);
    const after = listAt(object, 'spec', 'dependsOn').flatMap((entry) => {
      const earlier = stringAt(entry, 'name') ?? '';
      const found = byName.get(earlier);
      if (!found) throw brokenTree(file, `${name} waits for "${earlier}", which is no unit`);
      const unit = read(earlier, found, [...waiting, name]);
      return [unit.name, ...unit.after];
    });
    const own = posix.basename(stringAt(object, 'spec', 'path') ?? name);
    const objects = resourcesOf(files, `${folder}units/${own}/`);
    const unit = { name: own, kustomization: owner, sets: [{ owner, objects }], objects, after: new Set(after) };
    units.set(name, unit);
    return unit;
  };
  for (const [name, owner] of byName) read(name, owner, []);
  const sources = new Set(kustomizations.map(({ object }) => sourceOf(object, mapAt(object, 'spec'))));
  const localChart = (release: KubernetesObject): string | undefined => {
    const template = release.kind === 'HelmChart' ? mapAt(release, 'spec') : mapAt(release, 'spec', 'chart', 'spec');
    const path = /(?:^|\/)(charts\/[^/]+(?:\/[^/]+\.tgz)?)$/.exec(stringAt(template, 'chart') ?? '')?.[1];
    return path !== undefined && sources.has(sourceOf(release, template)) ? folder + path : undefined;
  };
  return { units: [...units.values()], otherFiles: () => otherFiles(files, folder), localChart };
}

function sourceOf(holder: KubernetesObject, spec: JsonValue): string {
  const { kind, name, namespace = holder.metadata.namespace } = mapAt(spec, 'sourceRef');
  return `${kind}/${namespace}/${name}`;
}

function otherFiles(files: TreeFiles, folder: string): Map<string, string> {
  // The rest of bootstrap/ repeats objects of the units.
  const bootstrap = files.below(`${folder}bootstrap/`).filter((path) => /\/bootstrap\/(root|source)\.yaml$/.test(path));
  const paths = [...files.below(`${folder}charts/`), ...bootstrap];
  return new Map(paths.map((path) => [path.slice(folder.length), withoutStampLine(files.text(path))]));
}

/** The objects of the files and folders that a folder's kustomization.yaml lists. */
function resourcesOf(files: TreeFiles, folder: string): TreeObject[] {
  const index = files.value(`${folder}kustomization.yaml`);
  const marks = listAt(index, 'patches').filter(isSealedFileMark);
  return listAt(index, 'resources').flatMap((resource) => {
    const path = posix.join(folder, String(resource));
    if (!/\.(ya?ml|json)$/.test(path)) return resourcesOf(files, posix.join(path, '/'));
    return files
      .objects(path)
      .map((object) => ({ object: withMarks(withoutStamp(object), marks), file: files.shown(path) }));
  });
}

function withMarks(object: KubernetesObject, marks: readonly JsonValue[]): KubernetesObject {
  const isMarked = object.sops && marks.some((mark) => stringAt(mark, 'target', 'name') === object.metadata.name);
  return isMarked ? (deepMerge(object, { metadata: { annotations: NEVER_PRUNE } }) as KubernetesObject) : object;
}
