// Ends a run: names what was skipped and what failed, and counts the tests. A step that fails outside a test counts as one.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const [folder] = process.argv.slice(2);
const read = (name) => readFileSync(join(folder, name), 'utf8');
const names = { passed: [], failed: [], skipped: [] };

for (const file of readdirSync(folder).filter((name) => name.endsWith('.status'))) {
  const step = basename(file, '.status');
  const suites = existsSync(join(folder, `${step}.json`)) ? JSON.parse(read(`${step}.json`)).testResults : [];
  const failedBefore = names.failed.length;
  for (const suite of suites) {
    for (const { status, fullName } of suite.assertionResults) {
      (names[status] ?? names.skipped).push(`${basename(suite.name)}: ${fullName}`);
    }
    if (suite.status === 'failed' && suite.assertionResults.length === 0) names.failed.push(basename(suite.name));
  }
  if (Number(read(file)) !== 0 && names.failed.length === failedBefore) names.failed.push(`step ${step}`);
}

console.log('\n== summary');
for (const status of ['skipped', 'failed']) for (const name of names[status]) console.log(`${status}: ${name}`);
console.log(`${names.skipped.length} skipped`);
console.log(`${names.passed.length} passed, ${names.failed.length} failed`);
process.exitCode = names.failed.length > 0 ? 1 : 0;
