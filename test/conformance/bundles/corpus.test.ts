import { clusterObject, gitRepo, synthFolder } from '../../support/bundles';
import { needs } from '../support';
import { clustersFor, comparable, corpusCases, corpusPath, documentsIn, standInsFor } from './corpus';

const ARCHIVE = /helm.chart: is the address of an archive, which Flux cannot install from/;
const EMPTY_DEPENDENCY = /dependsOn\[0\]: needs a name or a selector/;

const REFUSED: Record<string, RegExp> = {
  'examples-multi-cluster-helm-external': ARCHIVE,
  'examples-multi-cluster-helm-kustomize': ARCHIVE,
  'examples-single-cluster-helm-kustomize': ARCHIVE,
  'suse-edge-opni': ARCHIVE,
  'lsst-extended-ceph-exporter': EMPTY_DEPENDENCY,
  'lsst-rook-ceph': EMPTY_DEPENDENCY,
  'upstream-dependson-invalid': /acceptedStates\[1\]: must be .*, not "InvalidState"/,
  'suse-edge-metallb': /transformers: cannot be applied to a chart's objects/,
  'suse-edge-cert-manager-crds': /resources: names an address/,
};

/** The case that is made for a GitRepo's own list of bundles. */
const DRIVEN = gitRepo({
  bundles: [
    ...['helm', 'simple'].map((base) => ({ base })),
    ...['dev.yaml', 'test.yaml', 'prod.yaml'].map((options) => ({ base: 'kustomize', options })),
  ],
});

needs({ data: true, programs: ['kustomize'] }).describe('real fleet.yaml folders', () => {
  test.each([
    'multi-cluster-kustomize',
    'multi-cluster-manifests',
    'single-cluster-kustomize',
    'single-cluster-manifests',
  ])("%s gives upstream's objects for dev, test and prod", async (name) => {
    const environments = ['dev', 'test', 'prod'];
    const objects = environments.map((env) => clusterObject(env, { env }));
    const { clusters, documents } = await synthFolder(corpusPath(`examples-${name}`), objects);
    for (const env of environments) {
      const expected = documentsIn(corpusPath(`examples-${name}`, `expected/${env}-output.yaml`));
      const { namespace, defaultNamespace } = documentsIn(corpusPath(`examples-${name}`, 'bundle/fleet.yaml'))[0];
      const written = documents(`${env}/units/bundle-bundle/manifests.yaml`);
      expect(expected.length).toBeGreaterThan(3);
      expect(comparable(written, 'none')).toEqual(comparable(expected, namespace ?? defaultNamespace));
      expect([written.length, clusters[env].warnings]).toEqual([expected.length, []]);
    }
  });

  const synth = (name: string) => {
    const folder = corpusPath(name);
    return synthFolder(
      [folder, ...standInsFor(folder)],
      [...clustersFor(folder), ...(name === 'testdata-driven' ? [DRIVEN] : [])],
    );
  };

  test.each(corpusCases().filter((name) => !REFUSED[name]))('%s synthesizes for each of its targets', async (name) => {
    const { clusters } = await synth(name);
    const objects = Object.values(clusters).flatMap((cluster) => cluster.objects);
    expect(
      objects.filter(({ kind, metadata }) => kind !== 'Namespace' && !metadata.name.startsWith('stand-in-')),
    ).not.toEqual([]);
  });

  test.each(Object.entries(REFUSED))('%s is refused with its cause', (name, cause) =>
    expect(synth(name)).rejects.toThrow(cause),
  );
});
