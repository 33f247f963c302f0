import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { apiReport } from './api-report.mjs';
import { filesUnder } from './files.mjs';
import { readPublicApi, TSC } from './public-api.mjs';
import { referencePages } from './reference.mjs';
import { typeExports } from './type-exports.mjs';

/** api.txt, docs/reference/ and the entry points' types.ts, from the declarations that the package ships. */
export const apiFiles = {
  name: 'api-files',
  inputs: () => [
    'tsconfig.json',
    'lib/index.ts',
    'lib/addon/index.ts',
    'lib/testing/index.ts',
    'lib/base/schema/formats.ts',
  ],
  owns: () => filesUnder('docs/reference', /\.md$/),
  async run() {
    const folder = mkdtempSync(join(tmpdir(), 'flotilla-api-'));
    try {
      execFileSync(process.execPath, [TSC, '--noCheck', '--outDir', folder], { stdio: 'inherit' });
      const api = await readPublicApi(folder);
      const { FORMATS } = createRequire(import.meta.url)(join(folder, 'lib/base/schema/formats.js'));
      return {
        files: { 'api.txt': apiReport(api), ...referencePages(api, FORMATS), ...typeExports(api) },
        alsoRead: api.declarations.map(({ file }) => `lib/${file.replace(/\.d\.ts$/, '.ts')}`),
      };
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
