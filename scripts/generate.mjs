// Remakes every generated file. With --check it names the stale ones and writes nothing.

import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { apiFiles } from './api-files.mjs';
import { crdImports } from './crd-imports.mjs';
import { editorSchemas } from './editor-schemas.mjs';
import { filesUnder, textOf } from './files.mjs';
import { kubernetesSchemas } from './kubernetes-schemas.mjs';
import { propsChecks } from './props-checks.mjs';
import { propsSchema } from './props-schema.mjs';
import { isFresh, remember } from './step-cache.mjs';

/**
 * A step has a `name`, lists its `inputs()`, and its `run()` gives `{ files, alsoRead? }`: text by path, and further
 * inputs found on the way. Files that `owns()` lists and `run()` does not give are left over, and are removed.
 */
const STEPS = [kubernetesSchemas, crdImports, propsSchema, propsChecks, editorSchemas, apiFiles];

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
process.chdir(join(import.meta.dirname, '..'));

for (const step of STEPS) {
  const inputs = [...filesUnder('scripts', /\.mjs$/), 'package-lock.json', ...step.inputs(), ...(step.owns?.() ?? [])];
  if (!check && isFresh(step.name, inputs)) continue;
  const { files, alsoRead = [] } = await step.run();
  const changed = Object.keys(files).filter((path) => textOf(path) !== files[path]);
  const leftOver = (step.owns?.() ?? []).filter((path) => !(path in files));
  if (check) {
    for (const path of [...changed, ...leftOver]) {
      console.error(`${path} is stale: run npm run generate`);
      process.exitCode = 1;
    }
    continue;
  }
  for (const path of leftOver) rmSync(path);
  for (const path of changed) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, files[path]);
  }
  remember(step.name, [...inputs, ...alsoRead, ...Object.keys(files)].filter(existsSync));
}
