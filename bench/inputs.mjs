// Writes what each contender starts from. None of it is timed.
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import { fill, filled, MARKS } from './template.mjs';
import { distribution, furyctlFile, variants } from './workload.mjs';

const require = createRequire(import.meta.url);
const { ClusterChart } = require('../build/lib');
const { toYamlDocuments } = require('../build/lib/base/yaml/writer');
const { synthOne } = require('../build/lib/testing');

function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function objectsIn(text) {
  return parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);
}

/** The objects that Flux applies, out of one cluster's files by path. */
export function objectsOfTree(files) {
  return Object.entries(files)
    .filter(([path]) => /^(flux|units)\//.test(path) && !path.endsWith('kustomization.yaml'))
    .flatMap(([, text]) => objectsIn(text));
}

export function writeInputs(folder, most) {
  const { files } = synthOne(MARKS.name, (app) => new ClusterChart(app, MARKS.name, distribution(MARKS)));
  const tree = Object.fromEntries([...files].map(([path, text]) => [path.slice(MARKS.name.length + 1), text]));
  const objects = objectsOfTree(tree);
  const yaml = toYamlDocuments(objects);
  put(join(folder, 'files.json'), JSON.stringify(tree));
  put(join(folder, 'objects.json'), JSON.stringify(objects));
  put(join(folder, 'chart/Chart.yaml'), stringify({ apiVersion: 'v2', name: 'platform', version: '1.0.0' }));
  const escaped = yaml.replaceAll('{{', '{{`{{`}}');
  put(
    join(folder, 'chart/templates/all.yaml'),
    fill(escaped, (field) => `{{ .Values.${field} }}`),
  );
  put(join(folder, 'base/objects.yaml'), yaml);
  put(join(folder, 'base/kustomization.yaml'), stringify({ resources: ['objects.yaml'] }));
  for (const cluster of variants(most)) {
    put(join(folder, `furyctl/${cluster.name}.yaml`), stringify(furyctlFile(cluster)));
    put(join(folder, `values/${cluster.name}.yaml`), stringify(cluster));
    put(join(folder, `overlays/${cluster.name}/kustomization.yaml`), stringify(overlay(objects, cluster)));
  }
  return { objects: objects.length, files: Object.keys(tree).length, bytes: Object.values(tree).join('').length };
}

/** A JSON patch for each object that has a mark. */
function overlay(objects, cluster) {
  const patches = objects.flatMap((object) => {
    const operations = replacements(object, '', cluster);
    const { name, namespace } = object.metadata;
    return operations.length > 0
      ? { target: { kind: object.kind, name, namespace }, patch: JSON.stringify(operations) }
      : [];
  });
  return { resources: ['../../base'], patches };
}

function replacements(value, path, cluster) {
  if (typeof value === 'string') {
    return filled(value, cluster) === value ? [] : [{ op: 'replace', path, value: filled(value, cluster) }];
  }
  return Object.entries(value ?? {}).flatMap(([key, item]) =>
    replacements(item, `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`, cluster),
  );
}
