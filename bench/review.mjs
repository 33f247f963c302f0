// What a pull request costs, against `helm template` of every release. It needs the whole charts.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { FLEET_APP, FLOTILLA } from './contenders.mjs';
import { objectsIn } from './inputs.mjs';
import { measure, median } from './measure.mjs';

const { findInFolder } = createRequire(import.meta.url)('../build/lib/review/chart-store');

/** One command that renders each release of a cluster. Its cost is the same for every cluster. */
function helmPeer(folder, cluster, charts) {
  const { releases } = JSON.parse(readFileSync(join(cluster, 'inventory.json'), 'utf8'));
  mkdirSync(join(folder, 'peer'));
  const commands = releases.map(({ unit, name, namespace, releaseName, chart, version }) => {
    const objects = objectsIn(readFileSync(join(cluster, 'units', unit, 'manifests.yaml'), 'utf8'));
    const { spec } = objects.find(({ kind, metadata }) => kind === 'HelmRelease' && metadata.name === name);
    writeFileSync(join(folder, `peer/${name}.json`), JSON.stringify(spec.values ?? {}));
    const apis = '-a monitoring.coreos.com/v1 -a monitoring.coreos.com/v1/ServiceMonitor';
    const path = findInFolder(charts, { name: chart, version });
    return `helm template ${releaseName} '${path}' -n ${namespace} -f peer/${name}.json --include-crds ${apis}`;
  });
  return ['sh', '-ec', commands.join('\n')];
}

/** The figures in CPU seconds. */
export function measureReview(folder, charts, sizes) {
  const source = (cache) => ['--offline', '--charts', charts, '--cache', cache];
  const verify = (tree, cache, ...flags) => measure([...FLOTILLA, 'verify', tree, ...source(cache), ...flags], folder);
  measure([...FLEET_APP, 1, 'one'], folder);
  const peer = helmPeer(folder, join(folder, 'one/edge-0'), charts);
  const rounds = [0, 1, 2].map((round) => [measure(peer, folder), verify('one', `cache-${round}`)]);
  const figures = { peer: median(rounds.map(([one]) => one)).cpu, one: median(rounds.map(([, one]) => one)).cpu };
  if (sizes.includes(100)) {
    measure([...FLEET_APP, 100, 'hundred'], folder);
    figures.hundred = verify('hundred', 'cache-100').cpu;
    figures.warm = verify('hundred', 'cache-100').cpu;
  }
  if (sizes.includes(1000)) {
    const cwd = join(folder, 'repository');
    mkdirSync(cwd);
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=b', '-c', 'user.email=b@example.com', ...args], { cwd });
    const app = (only) =>
      writeFileSync(
        join(cwd, 'cdk8s.yaml'),
        JSON.stringify({ app: [...FLEET_APP, 1000, 'dist', only, 'edge-7'].join(' ') }),
      );
    git('init', '--quiet', '--initial-branch=main');
    app(0);
    figures.synth = measure([...FLOTILLA, 'synth'], cwd).cpu;
    git('add', 'dist');
    git('-c', 'gc.auto=0', 'commit', '--quiet', '--message=tree');
    app(15);
    measure([...FLOTILLA, 'synth', '--cluster', 'edge-7'], cwd);
    const steps = [
      ['synth', '--check'],
      ['verify', ...source('../cache-pr')],
      ['diff', '--strict', ...source('../cache-pr')],
    ];
    figures.pullRequest = steps.map((step) => measure([...FLOTILLA, ...step, '--base', 'main'], cwd).cpu);
  }
  return figures;
}
