import { clusterObject, gitRepo, synthFolder } from '../../support/bundles';
import { needs } from '../support';
import { clustersFor, comparable, corpusCases, corpusPath, documentsIn, standInsFor } from './corpus';

const ARCHIVE = /helm.chart: \S+ has to be downloaded.*\n.*flotilla lock/;

const REFUSED: Record<string, RegExp> = {
  'examples-multi-cluster-helm-external': ARCHIVE,
  'examples-multi-cluster-helm-kustomize': ARCHIVE,
  'examples-single-cluster-helm-kustomize': ARCHIVE,
  'suse-edge-opni': ARCHIVE,
  'upstream-dependson-invalid': /acceptedStates\[1\]: must be .*, not "InvalidState"/,
  'suse-edge-cert-manager-crds': /resources: \S+ has to be downloaded/,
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

  const synth = (name: string, delivery?: 'rancher-fleet') => {
    const folder = corpusPath(name);
    return synthFolder(
      [folder, ...standInsFor(folder)],
      [...clustersFor(folder), ...(name === 'testdata-driven' ? [DRIVEN] : [])],
      { delivery },
    );
  };

  test.each(corpusCases().filter((name) => !REFUSED[name]))('%s synthesizes for each of its targets', async (name) => {
    const { clusters } = await synth(name);
    const objects = Object.values(clusters).flatMap((cluster) => cluster.objects);
    expect(
      objects.filter(({ kind, metadata }) => kind !== 'Namespace' && !metadata.name.startsWith('stand-in-')),
    ).not.toEqual([]);
  });

  test.each(Object.keys(REFUSED).filter((name) => !name.endsWith('-invalid')))(
    '%s needs no download for Rancher Fleet',
    async (name) => {
      expect(Object.values((await synth(name, 'rancher-fleet')).files).join()).toContain('https://github.com/');
    },
  );

  test.each(Object.entries(REFUSED))('%s is refused with its cause', (name, cause) =>
    expect(synth(name)).rejects.toThrow(cause),
  );
});
