// Fetches the charts that the components pin, or records what they render. CONTRIBUTING.md says when.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { transformSync } from '@swc/core';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { repository: { type: 'string' } } });
const [command, folder = process.env.FLOTILLA_TEST_CHARTS] = positionals;
if (!['fetch', 'record'].includes(command) || !folder) {
  console.error(
    'Usage: charts.mjs fetch|record [folder] [--repository <mirror>]. The folder defaults to FLOTILLA_TEST_CHARTS.',
  );
  process.exit(2);
}

// The commands share their code with the tests, which no build compiles.
const require = createRequire(import.meta.url);
require.extensions['.ts'] = (module, filename) => {
  const options = { filename, jsc: { target: 'es2022' }, module: { type: 'commonjs' } };
  module._compile(transformSync(readFileSync(filename, 'utf8'), options).code, filename);
};
const problems = await require('../test/charts/commands.ts')[command](resolve(folder), values.repository);
for (const problem of problems) console.error(`error: ${problem}`);
process.exitCode = problems.length > 0 ? 1 : 0;
