import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValues } from '../../../lib/base/yaml/reader';
import { publicText } from '../../support/edge';
import { ACCOUNT, synthFile } from '../../support/furyctl';
import { API_SERVER, chartPath, chartsOf, dataPath, expectInstalls, expectVerified, needs, render } from '../support';
import { corpusFiles, SECRET } from './corpus-files';

needs({ data: true, programs: ['kustomize'] }).describe("the vendor's own furyctl files", () => {
  const files = corpusFiles();
  const options = { env: {}, awsAccount: ACCOUNT };

  test('are all there', () => expect(files).toHaveLength(23));

  needs({ data: true, programs: [...API_SERVER, 'helm'] }).test(
    'a file whose plugin brings the storage installs in order',
    async () => {
      const cluster = await synthFile(dataPath('corpus/kfd/derived-vms-1.31.0-dns01-plugins/furyctl.yaml'));
      expect(cluster.unit('minio-logging').dependsOn).toContain('kustomize-storage');
      expect(cluster.unit('kustomize-storage').dependsOn).toEqual([]);
      await expectInstalls(cluster);
    },
  );

  needs({ data: true, programs: [...API_SERVER, 'helm'], charts: true }).test(
    'an EKSCluster installs in order',
    async () => {
      const cluster = await synthFile(dataPath('corpus/kfd-kinds/eks-1.34.0-dns01-dual-haproxy/furyctl.yaml'), options);
      await expectInstalls(cluster);
    },
  );

  describe.each(files)('%s', (name, path) => {
    const text = readFileSync(path, 'utf8');

    test('synthesizes unchanged, with no variable set and no secret in the tree', async () => {
      const published = publicText(await synthFile(path, options));
      expect(published).toContain('kind: Kustomization');
      for (const [, secret] of text.matchAll(SECRET)) expect(published).not.toContain(secret);
    });

    needs({ charts: true }).test('verifies, and each patch shows in the rendered object', async () => {
      const cluster = await synthFile(path, options);
      expect(chartsOf(cluster).filter((chart) => !chartPath(chart))).toEqual([]);
      await expectVerified(cluster);
      const rendered = await render(cluster);
      const [file]: any[] = parseYamlValues(text, path);
      const { patchesStrategicMerge = [], patches = [] } = file.spec.distribution.customPatches ?? {};
      const inFiles = patches.map((entry: any) => readFileSync(join(path, '..', entry.path), 'utf8'));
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
