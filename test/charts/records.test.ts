// Holds the components to what the real charts rendered. After a change that you mean, run: npm run charts:record

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { checkServices } from '../../lib/review/checks/services';
import { imagesOf } from '../../lib/review/cluster-images';
import { factProblems, imageProblems } from '../conformance/support/chart-facts';
import { Rendered } from '../conformance/support/render';
import { filesIn } from '../support/folders';
import { CLUSTER_NAMES, pinnedCharts, referenceCluster } from './clusters';
import { FACTS, RECORDS, REPOSITORIES, ROOT, recordedFacts, replay, repositoriesText } from './records';

describe.each(CLUSTER_NAMES)('the cluster %s', (name) => {
  const cluster = referenceCluster(name);
  let rendered: Rendered;
  beforeAll(async () => {
    rendered = new Rendered(await replay(name, cluster));
  });

  test('has a record of each release', () => {
    expect(rendered.cluster.releases.filter(({ objects }) => objects.length === 0).map((one) => one.name)).toEqual([]);
  });

  test("its charts' objects, APIs and CRDs are as the components say", () => {
    expect(factProblems(cluster, rendered)).toEqual([]);
  });

  test('so are their images', () => {
    expect(imageProblems(cluster, rendered, rendered)).toEqual([]);
  });

  test('flotilla images finds just those', () => {
    const found = new Set(imagesOf(rendered.cluster).map(({ source }) => source.replace(/@.*/, '')));
    expect([...found].sort()).toEqual(cluster.inventory.images.map(({ source }) => source).sort());
  });

  test('each backend and address names a Service and a port that exist', () => {
    expect(formatDiagnostics(checkServices(rendered.cluster))).toBe('');
  });
});

test('the records are those of the pinned charts', () => {
  const pinned = pinnedCharts().map(({ name, version }) => `${name}-${version}.jsonl`);
  expect(readdirSync(join(ROOT, RECORDS)).sort()).toEqual(pinned.sort());
  expect(readFileSync(join(ROOT, REPOSITORIES), 'utf8')).toBe(repositoriesText());
  expect(readFileSync(join(ROOT, FACTS), 'utf8')).toBe(recordedFacts());
});

test('each repository that a component names is in a reference cluster', () => {
  const source = Object.values(filesIn(join(ROOT, 'lib/components'))).join('\n');
  const named = [...source.matchAll(/(?:repository:|REPOSITORY =) '((?:https|oci):[^']+)'/g)].map(([, url]) => url);
  expect(named).toContain('https://helm.cilium.io');
  expect(pinnedCharts().map(({ repository }) => repository)).toEqual(expect.arrayContaining(named));
});
