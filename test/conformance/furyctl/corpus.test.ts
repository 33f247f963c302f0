import { readdirSync, readFileSync } from 'node:fs';
import { parseYamlValues } from '../../../lib/base/yaml/reader';
import { publicText } from '../../support/edge';
import { synthFile } from '../../support/furyctl';
import { API_SERVER, chartPath, chartsOf, dataPath, expectInstalls, expectVerified, needs, render } from '../support';

const SECRET = /^\s*(?:password|secretAccessKey|bindPW|clientSecret|\w+_SECRET|SIGNING_KEY): "?([^"\n]{12,}?)"?$/gm;

needs({ data: true, programs: ['kustomize'] }).describe("the vendor's own furyctl files", () => {
  const folders = readdirSync(dataPath('corpus/kfd'), { withFileTypes: true }).filter((entry) => entry.isDirectory());

  test('are all there', () => expect(folders).toHaveLength(19));

  needs({ data: true, programs: [...API_SERVER, 'helm'] }).test(
    'a file whose plugin brings the storage installs in order',
    async () => {
      const cluster = await synthFile(dataPath('corpus/kfd/derived-vms-1.31.0-dns01-plugins/furyctl.yaml'));
      expect(cluster.unit('minio-logging').dependsOn).toContain('kustomize-storage');
      expect(cluster.unit('kustomize-storage').dependsOn).toEqual([]);
      await expectInstalls(cluster);
    },
  );

  describe.each(folders.map(({ name }) => name))('%s', (name) => {
    const path = dataPath('corpus/kfd', name, 'furyctl.yaml');
    const text = readFileSync(path, 'utf8');

    test('synthesizes unchanged, with no variable set and no secret in the tree', async () => {
      const published = publicText(await synthFile(path, { env: {} }));
      expect(published).toContain('kind: Kustomization');
      for (const [, secret] of text.matchAll(SECRET)) expect(published).not.toContain(secret);
    });

    needs({ charts: true }).test('verifies, and each patch shows in the rendered object', async () => {
      const cluster = await synthFile(path, { env: {} });
      expect(chartsOf(cluster).filter((chart) => !chartPath(chart))).toEqual([]);
      await expectVerified(cluster);
      const rendered = await render(cluster);
      const [file]: any[] = parseYamlValues(text, path);
      const { patchesStrategicMerge = [], patches = [] } = file.spec.distribution.customPatches ?? {};
      const inFiles = patches.map((entry: any) => readFileSync(dataPath('corpus/kfd', name, entry.path), 'utf8'));
      for (const patch of [...patchesStrategicMerge, ...inFiles].flatMap((one): any[] => parseYamlValues(one, name))) {
        const { kind, metadata } = patch;
        if (patch.$patch === 'delete') {
          expect(rendered.all(kind).map((object) => object.metadata.name)).not.toContain(metadata.name);
        } else {
          expect(rendered.find(kind, metadata.name)).toMatchObject(patch);
        }
      }
    });
  });
});
