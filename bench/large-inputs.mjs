// One cluster with very many releases, or with a very large values file.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FLOTILLA } from './contenders.mjs';
import { measure, median } from './measure.mjs';

const OFF = { type: 'none' };
const MODULES = {
  ingress: { baseDomain: 'example.com', nginx: OFF },
  logging: OFF,
  policy: OFF,
  dr: OFF,
  monitoring: OFF,
  tracing: OFF,
};

function synth(folder, name, releases) {
  const helm = { repositories: [{ name: 'acme', url: 'https://charts.example.com' }], releases };
  const spec = { distributionVersion: 'v1.35.1', distribution: { modules: MODULES }, plugins: { helm } };
  const file = { apiVersion: 'kfd.sighup.io/v1alpha2', kind: 'KFDDistribution', metadata: { name }, spec };
  writeFileSync(join(folder, `${name}.yaml`), JSON.stringify(file));
  const run = (round) => measure([...FLOTILLA, 'synth', `${name}.yaml`, '--out', `${name}-${round}`], folder);
  return median([0, 1, 2].map(run));
}

const release = (index, values) => ({
  name: `app-${index}`,
  namespace: 'apps',
  chart: 'acme/app',
  version: '1.0.0',
  values,
});

/** Small nested maps, as in a list of tenants or of alert rules. */
function valuesText(mebibytes) {
  const entry = (index) =>
    `tenant-${index}:\n  host: t${index}.example.com\n  replicas: ${index % 9}\n  zones: [a, b]\n`;
  const entries = [];
  for (let size = 0; size < mebibytes * 2 ** 20; size += entries.at(-1).length) entries.push(entry(entries.length));
  return entries.join('');
}

export function measureLargeInputs(folder) {
  const [few, many] = [50, 500].map((length) =>
    synth(
      folder,
      `releases-${length}`,
      Array.from({ length }, (_, index) => release(index)),
    ),
  );
  const [small, large] = [1, 10].map((mebibytes) => {
    writeFileSync(join(folder, `values-${mebibytes}.values`), valuesText(mebibytes));
    return synth(folder, `values-${mebibytes}`, [release(0, [`values-${mebibytes}.values`])]);
  });
  return { few, many, small, large };
}
