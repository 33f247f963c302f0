// npm run bench -- [--sizes 1,10,100,1000] [--no-peers] [--plot FILE]. Needs GNU time, helm and kustomize.
import assert from 'node:assert';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CONTENDERS, FLEET_APP, FLOTILLA } from './contenders.mjs';
import { writeInputs } from './inputs.mjs';
import { measure, median } from './measure.mjs';
import { figuresTable, plot, targetsTable } from './report.mjs';
import { variant } from './workload.mjs';

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1,10,100,1000' },
    'no-peers': { type: 'boolean' },
    plot: { type: 'string' },
  },
});
const sizes = options.sizes.split(',').map(Number);
const rows = CONTENDERS.filter(({ role }) => role !== 'peer' || !options['no-peers']).map((one) => ({
  ...one,
  runs: {},
}));
const diff = { name: 'flotilla diff', runs: {} };
const folder = mkdtempSync(join(tmpdir(), 'flotilla-bench-'));

/** Stock cdk8s drops `null`, so that is left out of the comparison. */
function comparable(objects) {
  const identity = ({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`;
  const withoutNulls = JSON.parse(JSON.stringify(objects, (_, value) => value ?? undefined));
  return Object.fromEntries(withoutNulls.map((object) => [identity(object), object]));
}

try {
  const workload = writeInputs(folder, Math.max(...sizes));
  // Nothing is deleted between runs: a file system that has just freed many files is slow to make new ones.
  let outputs = 0;
  for (const size of sizes) {
    const rounds = size >= 1000 ? 1 : size >= 100 ? 3 : 5;
    const samples = new Map([...rows, diff].map((one) => [one, []]));
    const newer = `out-${outputs++}`;
    measure([...FLEET_APP, size, newer, 15], folder);
    for (let round = 0; round < rounds; round++) {
      let expected;
      for (const contender of rows) {
        console.error(`${size} clusters, round ${round + 1}: ${contender.name}`);
        const out = `out-${outputs++}`;
        samples.get(contender).push(measure(contender.command(size, out), folder));
        const objects = comparable(contender.objects(join(folder, out), variant(size - 1).name));
        if (expected) assert.deepStrictEqual(objects, expected, `${contender.name} wrote other objects`);
        else samples.get(diff).push(measure([...FLOTILLA, 'diff', out, newer], folder));
        expected ??= objects;
      }
    }
    for (const [one, runs] of samples) one.runs[size] = median(runs);
  }
  const load = [process.execPath, '-e', 'require(process.argv[1])', createRequire(import.meta.url).resolve('cdk8s')];
  const bare = median(Array.from({ length: 9 }, () => measure(load, folder)));

  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}.`);
  console.log(
    `A cluster is ${workload.objects} objects in ${workload.files} files, ${Math.round(workload.bytes / 1024)} KiB.`,
  );
  console.log(`A bare require('cdk8s') takes ${bare.cpu.toFixed(2)} s.\n`);
  console.log(`${figuresTable([...rows, diff], sizes)}\n\n${targetsTable([...rows, diff], bare)}`);
  if (options.plot) writeFileSync(options.plot, plot(rows, sizes));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
