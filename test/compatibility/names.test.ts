// These names live in users' clusters, and Flux uninstalls what is renamed. A line may be added to names/, but none may
// change or go. They are not jest snapshots, so that --updateSnapshot cannot bless a rename.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { synthApp } from '../../lib/testing';
import { ROOT } from '../support/installed';
import { CONFIGURATIONS, WITHOUT_NETWORK } from './configurations';

const frozen = (name: string) =>
  readFileSync(join(__dirname, 'names', `${name}.txt`), 'utf8')
    .trimEnd()
    .split('\n');
const sorted = (lines: string[]) => [...new Set(lines)].sort();

test.each(Object.entries(CONFIGURATIONS))('the names of %s are as they were', (name, build) => {
  const lines = synthApp(build).flatMap((cluster) => [
    ...cluster.inventory.units.map((unit) => `unit ${unit.name}`),
    ...cluster.all('Namespace').map(({ metadata }) => `namespace ${metadata.name}`),
    ...cluster.inventory.releases.map(
      ({ unit, namespace, name, releaseName, member }) =>
        `release ${member?.namespace ?? namespace}/${releaseName}: HelmRelease ${namespace}/${name} in unit ${unit}`,
    ),
  ]);
  expect(sorted(lines)).toEqual(frozen(name));
});

test("the names of Rancher Fleet's bundles and their releases are as they were", () => {
  const [{ files }] = synthApp(WITHOUT_NETWORK, { delivery: 'rancher-fleet' }) as any;
  const lines = [...files].flatMap(([path, text]) => {
    if (!path.endsWith('/fleet.yaml')) return [];
    const [{ name, helm, defaultNamespace }]: any[] = parseYamlValues(text, path);
    return `${path}: bundle ${name}, release ${defaultNamespace}/${helm?.releaseName}`;
  });
  expect(sorted(lines)).toEqual(frozen('rancher-fleet'));
});

test('every unit that lib/ spells out is in a list', () => {
  const sources = readdirSync(join(ROOT, 'lib'), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.ts'),
  );
  const spelled = sources.flatMap((path) =>
    [...readFileSync(join(ROOT, 'lib', path), 'utf8').matchAll(/new Unit\(\w+, '([\w-]+)'/g)].map(
      ([, name]) => `unit ${name}`,
    ),
  );
  const listed = Object.keys(CONFIGURATIONS).flatMap(frozen);
  expect(spelled.length).toBeGreaterThan(20);
  expect(spelled.filter((line) => !listed.includes(line))).toEqual([]);
});
