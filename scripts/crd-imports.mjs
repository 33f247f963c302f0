import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { filesUnder, textOf } from './files.mjs';

const CDK8S = join(import.meta.dirname, '../node_modules/cdk8s-cli/bin/cdk8s');

const crds = () => filesUnder('imports/crds', /\.yaml$/);

/** imports/*.ts, by `cdk8s import` of imports/crds/. */
export const crdImports = {
  name: 'crd-imports',
  inputs: crds,
  owns: () => filesUnder('imports', /\.ts$/),
  run() {
    if (crds().length === 0) return { files: {} };
    const folder = mkdtempSync(join(tmpdir(), 'flotilla-imports-'));
    try {
      // A cdk8s.yaml that lists them all costs one start of the slow CLI, not one a file.
      const config = { language: 'typescript', imports: crds().map((path) => resolve(path)) };
      writeFileSync(join(folder, 'cdk8s.yaml'), JSON.stringify(config));
      execFileSync(process.execPath, [CDK8S, 'import', '--no-save', '--no-check-upgrade'], {
        cwd: folder,
        stdio: 'pipe',
      });
      const paths = readdirSync(join(folder, 'imports')).map((name) => `imports/${name}`);
      return { files: Object.fromEntries(paths.map((path) => [path, textOf(join(folder, path))])) };
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
