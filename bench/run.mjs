// npm run bench -- [--sizes 1,10,100,1000] [--parts synth,review,inputs,flux] [--no-peers] [--plot FILE].
// Needs GNU time, helm and kustomize; review needs FLOTILLA_TEST_CHARTS, and flux its controllers.

import assert from 'node:assert';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CONTENDERS, FLEET_APP, FLOTILLA } from './contenders.mjs';
import { measureFlux } from './flux.mjs';
import { writeInputs } from './inputs.mjs';
import { measureLargeInputs } from './large-inputs.mjs';
import { measure, median } from './measure.mjs';
import { figuresTable, plot, targetsTable } from './report.mjs';
import { measureReview } from './review.mjs';
import { variant } from './workload.mjs';

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1,10,100,1000' },
    parts: { type: 'string', default: 'synth,review,inputs,flux' },
    'no-peers': { type: 'boolean' },
    plot: { type: 'string' },
  },
});
const sizes = options.sizes.split(',').map(Number);
const parts = options.parts.split(',');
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
  for (const size of parts.includes('synth') ? sizes : []) {
    const rounds = size >= 1000 ? 1 : size >= 100 ? 3 : 5;
    const samples = new Map([...rows, diff].map((one) => [one, []]));
    const newer = `out-${outputs++}`;
    measure([...FLEET_APP, size, newer, 15], folder);
    for (let round = 0; round < rounds; round++) {
      let expected;
      // No target needs the peers at 1,000 clusters, where they take minutes.
      for (const contender of rows.filter(({ role }) => role !== 'peer' || size <= 100)) {
        console.error(`${size} clusters, round ${round + 1}: ${contender.name}`);
        const out = `out-${outputs++}`;
        samples.get(contender).push(measure(contender.command(size, out), folder));
        const objects = comparable(contender.objects(join(folder, out), variant(size - 1).name));
        if (expected) assert.deepStrictEqual(objects, expected, `${contender.name} wrote other objects`);
        else samples.get(diff).push(measure([...FLOTILLA, 'diff', out, newer, '--no-render'], folder));
        expected ??= objects;
      }
    }
    for (const [one, runs] of samples) one.runs[size] = median(runs);
  }
  const charts = process.env.FLOTILLA_TEST_CHARTS;
  const more = {
    review: parts.includes('review') && charts ? measureReview(folder, charts, sizes) : {},
    inputs: parts.includes('inputs') ? measureLargeInputs(folder) : {},
    flux: parts.includes('flux') ? measureFlux(folder) : {},
  };

  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}.`);
  console.log(
    `A cluster is ${workload.objects} objects in ${workload.files} files, ${Math.round(workload.bytes / 1024)} KiB.`,
  );
  console.log(`${figuresTable([...rows, diff], sizes)}\n\n${targetsTable(rows, more)}`);
  if (options.plot) writeFileSync(options.plot, plot(rows, sizes));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
