import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type JsonValue, listAt, mapAt, stringAt } from '../base/json';
import { toYaml } from '../base/yaml/writer';
import { parseAsHelm } from '../engines/parse-objects';
import { CHART_OUTPUT, isRemoteResource, ownKustomizationOf } from '../rancher/own-kustomization';
import { run } from './programs';

/** Whether a post-renderer is a kustomization for which kustomize would reach for the network. */
export function fetchesResources(renderer: JsonValue): boolean {
  const { files = {} } = ownKustomizationOf(renderer) ?? {};
  return Object.entries(files)
    .filter(([path]) => /kustomization(\.ya?ml)?$/i.test(path))
    .flatMap(([path, text]) => parseAsHelm(text, path))
    .flatMap((fields) => ['resources', 'bases', 'components'].flatMap((field) => listAt(fields, field)))
    .some((entry) => isRemoteResource(String(entry)));
}

/** Runs a bundle's own kustomization over a chart's output, as Rancher Fleet does. Any other post-renderer changes nothing. */
export async function applyOwnKustomization(renderer: JsonValue, rendered: string, directory: string): Promise<string> {
  const own = ownKustomizationOf(renderer);
  if (!own) return rendered;
  // Joining to "/" first keeps a path with ".." inside the folder.
  const at = (...steps: string[]): string => join(directory, 'own', join('/', ...steps));
  const save = (path: string, text: string): void => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  for (const [path, text] of Object.entries(own.files)) save(at(path), text);
  const fields = mapAt(parseAsHelm(stringAt(own.files, join(own.dir, 'kustomization.yaml')) ?? '', own.dir)[0]);
  const resources = listAt(fields, 'resources');
  const all = resources.includes(CHART_OUTPUT) ? resources : [CHART_OUTPUT, ...resources];
  save(at(own.dir, CHART_OUTPUT), rendered);
  save(at(own.dir, 'kustomization.yaml'), toYaml({ ...fields, resources: all }));
  return run('kustomize', ['build', at(own.dir)]);
}
