import { readdirSync, readFileSync } from 'node:fs';
import { parseObjects } from '../../../lib/engines/parse-objects';
import { definedApi, isCrd } from '../../../lib/kernel/kubernetes';
import { dataPath } from './needs';
import { renderer } from './render';

/** The oldest CRDs at hand. `realCrd` adds `LATER_FIELDS` to them. */
export const FLUX_FLOOR = 'flux-2.3-floor';

/** Folders of the data that hold an older release of CRDs which another folder has too. */
const OLDER = /^(flux-2\.3-floor|prometheus-operator-bitnami-.*|velero-1\..*)$/;

/** Why the oldest Flux that we support is 2.6: the first came in 2.5, and the second in 2.6. */
const LATER_FIELDS: Record<string, object> = {
  Kustomization: { deletionPolicy: { type: 'string' } },
  GitRepository: { sparseCheckout: { type: 'array', items: { type: 'string' } } },
};

let files: { folder: string; path: string; text: string }[] | undefined;

/** Every real CRD of a `group/Kind` in the data folder, the newest first. */
export async function realCrds(api: string): Promise<{ folder: string; crd: any }[]> {
  files ??= readdirSync(dataPath('upstream/crds'))
    .sort((a, b) => Number(OLDER.test(a)) - Number(OLDER.test(b)))
    .flatMap((folder) =>
      readdirSync(dataPath('upstream/crds', folder))
        .filter((name) => /\.ya?ml$/.test(name))
        .map((name) => dataPath('upstream/crds', folder, name))
        .map((path) => ({ folder, path, text: readFileSync(path, 'utf8') })),
    );
  const [group, kind] = api.split('/');
  const found = [];
  for (const { folder, path, text } of files) {
    if (!text.includes(`group: ${group}`) || !new RegExp(`kind: ${kind}\\b`).test(text)) continue;
    const objects = await renderer.cache.value([text], () => parseObjects(text, path));
    found.push(...objects.filter((crd) => isCrd(crd) && definedApi(crd) === api).map((crd) => ({ folder, crd })));
  }
  return found;
}

/** The real CRD from the folder whose name ends in one of some versions, else the newest. */
export async function realCrd(api: string, versions: readonly string[] = []): Promise<any | undefined> {
  const found = await realCrds(api);
  const matches = (folder: string) => versions.some((version) => folder.endsWith(version.replace(/^v/, '')));
  const { folder, crd } = found.find((one) => matches(one.folder)) ?? found[0] ?? {};
  if (folder !== FLUX_FLOOR) return crd;
  const raised = structuredClone(crd);
  for (const { schema } of raised.spec.versions) {
    Object.assign(schema.openAPIV3Schema.properties.spec.properties, LATER_FIELDS[crd.spec.names.kind]);
  }
  return raised;
}
