import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { ClusterTree } from '../../lib/engines/cluster-tree';
import { identityOf } from '../../lib/kernel/kubernetes';
import { clusterDirectories, readClusterTree } from '../../lib/review/tree';
import { folderWith } from '../support/folders';
import { flotilla } from '../support/output';
import { exampleRepository, manifestsOf, objectsOf, sorted } from '../support/rancher';

const byFlux = clusterDirectories(join(__dirname, '../../dist')).map((folder) => readClusterTree(folder));
const out = folderWith();

/** Where the reader puts a release's own values, so that its `valuesFrom` wins as it does in Fleet. */
const holdsValues = (name: string) => name.endsWith('-bundle-values');

/** What Helm is asked to install. Data protection is left out: every synth adds its own. */
function releasesOf(tree: ClusterTree) {
  const find = (kind: string, name: string) =>
    objectsOf(tree).find((one) => one.kind === kind && one.metadata.name === name);
  return Object.fromEntries(
    tree.inventory.releases.map(({ name, namespace, releaseName, repository, chart, version }) => {
      const { values = {}, valuesFrom = [], postRenderers = [] } = find('HelmRelease', name).spec;
      const moved = valuesFrom.find((one: any) => holdsValues(one.name));
      const release = {
        chart: [repository?.replace(/\/$/, ''), chart, version],
        values: moved ? parse(find('ConfigMap', moved.name).data['values.yaml']) : values,
        // Flux takes a Secret key by key, and Fleet as one file.
        valuesFrom: new Set(
          valuesFrom.filter((one: any) => one !== moved).map((one: any) => `${one.kind} ${one.name}`),
        ),
        patches: postRenderers
          .flatMap(({ kustomize }: any) => kustomize.patches ?? [])
          .filter(({ target }: any) => !target?.annotationSelector?.includes('flotilla/protect'))
          .map(({ target, patch }: any) => [target, parse(patch)]),
      };
      return [`${namespace}/${releaseName}`, release];
    }),
  );
}

beforeAll(async () => {
  const root = exampleRepository();
  const objects = join(root, 'dist/objects');
  const files = readdirSync(objects).flatMap((name) => (name.endsWith('.yaml') ? join(objects, name) : []));
  expect(await flotilla('synth', root, ...files, '--out', out)).toMatchObject({ status: 0 });
}, 60_000);

describe.each(byFlux)("the example's repository for Rancher Fleet, read as bundles, gives $name", (wanted) => {
  const readBack = () => readClusterTree(join(out, wanted.name));

  test('the releases and values that Flux gets', () => {
    expect(Object.keys(releasesOf(wanted)).length).toBeGreaterThan(8);
    expect(releasesOf(readBack())).toEqual(releasesOf(wanted));
  });

  test('the manifests that Flux gets', () => {
    // The reader cannot know a custom kind's scope. It gives each the default namespace, which an API server then ignores.
    const clusterWide = manifestsOf(wanted)
      .filter(({ metadata }) => !metadata.namespace)
      .map(identityOf);
    const manifests = manifestsOf(readBack())
      .filter(({ metadata }) => !holdsValues(metadata.name))
      .map((object) => {
        const bare = { ...object, metadata: { ...object.metadata, namespace: undefined } };
        return clusterWide.includes(identityOf(bare)) ? bare : object;
      });
    expect(manifests.length).toBeGreaterThan(20);
    expect(sorted(manifests)).toEqual(manifestsOf(wanted));
  });
});
