// Who writes the fleet, and how. A peer gets the easier job of one file per cluster.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { objectsIn, objectsOfTree } from './inputs.mjs';
import { variants } from './workload.mjs';

const script = (name) => [process.execPath, join(import.meta.dirname, name)];
export const FLOTILLA = script('../build/lib/cli/main.js');
export const FLEET_APP = script('fleet-app.mjs');

const names = (count) => variants(count).map(({ name }) => name);

/** Runs a shell command once per cluster, with the name in `$name` and the output folder in `$0`. */
function perCluster(command, count, out) {
  return ['sh', '-ec', `mkdir "$0"; for name; do ${command} >"$0/$name.yaml"; done`, out, ...names(count)];
}

function fromTree(out, name) {
  const paths = readdirSync(join(out, name), { recursive: true }).filter((path) => path.endsWith('.yaml'));
  return objectsOfTree(Object.fromEntries(paths.map((path) => [path, readFileSync(join(out, name, path), 'utf8')])));
}

function fromFile(out, name) {
  const file = readdirSync(out).find((one) => one.startsWith(`${name}.`));
  return objectsIn(readFileSync(join(out, file), 'utf8'));
}

/** `command` runs in the folder of inputs. `objects` reads one cluster's back. */
export const CONTENDERS = [
  {
    name: 'Flotilla, TypeScript',
    role: 'ours',
    command: (count, out) => [...FLEET_APP, count, out],
    objects: fromTree,
  },
  {
    name: 'Flotilla, furyctl files',
    role: 'ours',
    command: (count, out) => [
      ...FLOTILLA,
      'synth',
      ...names(count).map((name) => `furyctl/${name}.yaml`),
      '--out',
      out,
    ],
    objects: fromTree,
  },
  {
    name: 'helm template',
    role: 'peer',
    command: (count, out) => perCluster('helm template platform ./chart -f "values/$name.yaml"', count, out),
    objects: fromFile,
  },
  {
    name: 'kustomize build',
    role: 'peer',
    command: (count, out) => perCluster('kustomize build "overlays/$name"', count, out),
    objects: fromFile,
  },
  {
    name: 'stock cdk8s',
    role: 'peer',
    command: (count, out) => [...script('stock-app.mjs'), count, out, 'objects.json'],
    objects: fromFile,
  },
  {
    name: 'floor',
    role: 'floor',
    command: (count, out) => [...script('floor.mjs'), count, out, 'files.json'],
    objects: fromTree,
  },
];
