import { posix } from 'node:path';
import { type JsonObject, type JsonValue, listAt, mapAt } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import { isProtectionPatch } from '../../kernel/protection/post-renderer';
import type { OwnKustomization } from '../../rancher/own-kustomization';
import { parseAsHelm } from '../parse-objects';
import type { TreeFiles } from '../tree-files';
import type { Deployment, Variant } from './deployment';
import { nameOf } from './manifest-files';

const FILE = 'kustomization.yaml';
const OWN_FOLDER = /^(overlays\/[^/]+\/own)(?:\/(.+))?$/;

/** Under overlays/ a kustomization is not taken for a manifest by a cluster that has no chart. */
export function placeKustomizations(
  variants: readonly Variant[],
  files: Map<string, string | Uint8Array>,
): Map<Variant, JsonObject> {
  const all = variants.map(({ deployment }) => filesOf(deployment));
  const keys = all.map((one) => JSON.stringify(one));
  if (all[0]?.dir === '.' && keys.every((key) => key === keys[0])) {
    files.set(FILE, all[0].files[FILE] ?? '');
    return new Map();
  }
  const folders = new Map<string | undefined, string>();
  return new Map(
    variants.flatMap((variant, index) => {
      const own = all[index];
      if (!own) return [];
      const folder = folders.get(keys[index]) ?? `overlays/${nameOf(variant)}`;
      folders.set(keys[index], folder);
      for (const [path, text] of Object.entries(own.files)) files.set(`${folder}/${path}`, text);
      return [[variant, { kustomize: { dir: posix.join(folder, own.dir) } }]];
    }),
  );
}

/** Fleet runs one kustomization, so our patches and images follow those of the bundle's own. */
function filesOf({ kustomization, ownKustomization: own }: Deployment): OwnKustomization | undefined {
  if (!own) return kustomization && { dir: '.', files: { [FILE]: toYaml(kustomization) } };
  const top = posix.join(own.dir, FILE);
  const fields = mapAt(parseAsHelm(own.files[top] ?? '', top)[0]);
  const joined = (field: string): JsonValue[] | undefined => {
    const items = [...listAt(fields, field), ...listAt(kustomization, field)];
    return items.length > 0 ? items : undefined;
  };
  const files = { ...own.files, [top]: toYaml({ ...fields, patches: joined('patches'), images: joined('images') }) };
  return {
    dir: posix.join('own', own.dir),
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [`own/${path}`, text])),
  };
}

/** A delivered bundle's kustomization as post-renderers: the user's, and then our data protection. */
export function readPostRenderers(files: TreeFiles, bundle: string, dir = '.'): JsonObject[] | undefined {
  const folder = posix.join(bundle, dir, '/');
  if (!files.tree.list(folder).includes(FILE)) return undefined;
  const fields = mapAt(files.value(folder + FILE));
  const all = listAt(fields, 'patches');
  const [ours, users] = [all.filter(isProtectionPatch), all.filter((patch) => !isProtectionPatch(patch))];
  const patches = users.length > 0 ? users : undefined;
  const protection = ours.length > 0 ? [{ kustomize: { patches: ours } }] : [];
  const [, root, own = '.'] = OWN_FOLDER.exec(dir) ?? [];
  if (root === undefined) {
    return [...(patches || fields.images ? [{ kustomize: { patches, images: fields.images } }] : []), ...protection];
  }
  const start = `${bundle}${root}/`;
  const texts = Object.fromEntries(files.below(start).map((path) => [path.slice(start.length), files.text(path)]));
  const kustomization = { dir: own, files: { ...texts, [posix.join(own, FILE)]: toYaml({ ...fields, patches }) } };
  return [{ kustomization }, ...protection];
}
