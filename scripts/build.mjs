// Compiles into an empty build/, and leaves only the declaration files that the entry points need.

import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { filesUnder } from './files.mjs';
import { kubernetesSchemas } from './kubernetes-schemas.mjs';
import { propsChecks } from './props-checks.mjs';
import { ENTRY_POINTS, TSC } from './public-api.mjs';

process.chdir(join(import.meta.dirname, '..'));
for (const folder of ['build/lib', 'build/imports']) rmSync(folder, { recursive: true, force: true });
for (const [path, text] of [kubernetesSchemas, propsChecks].flatMap((step) => Object.entries(step.run().files)))
  writeFileSync(path, text);
execFileSync(process.execPath, [TSC], { stdio: 'inherit' });
chmodSync('build/lib/cli/main.js', 0o755);

const entries = Object.values(ENTRY_POINTS).map((path) => `build/${path}`);
const listed = execFileSync(process.execPath, [TSC, '--ignoreConfig', '--listFilesOnly', ...entries], {
  encoding: 'utf8',
});
const needed = new Set(listed.split(/\r?\n/).map((path) => resolve(path)));
for (const path of filesUnder('build', /\.d\.ts$/)) if (!needed.has(resolve(path))) rmSync(path);
