import { join } from 'node:path';
import { ClusterChart } from '../../lib';
import { folderWith } from '../support/folders';
import { AWKWARD_PASSWORD, onS3, withModules } from '../support/observability';
import { flotilla, refusal, synthTo } from '../support/output';

const tracing = (config: object) => withModules({ tracing: { type: 'tempo', ...config } });
const s3Of = (cluster: ReturnType<typeof tracing>) => cluster.valuesOf('tempo-distributed').storage.trace.s3;
const keyRefs = (cluster: ReturnType<typeof tracing>) =>
  cluster.valuesOf('tempo-distributed').defaults.extraEnv.map(({ valueFrom }: any) => valueFrom.secretKeyRef);

describe('MinIO', () => {
  test('has no default password', () => {
    const cluster = tracing({});
    expect(cluster.model.literalSecrets).toEqual([]);
    expect(cluster.inventory.secrets).toMatchObject([
      { name: 'minio-tracing-root', generate: { rootUser: 'alphanumeric', rootPassword: 'alphanumeric' } },
    ]);
  });

  test('gives its clients exactly its password, from a Secret', () => {
    const cluster = tracing({ minio: { rootUser: { password: AWKWARD_PASSWORD } } });
    expect(keyRefs(cluster).map(({ name, key }: any) => cluster.literal(name, key))).toEqual([
      'minio',
      AWKWARD_PASSWORD,
    ]);
    expect(cluster.treeText).not.toContain('1xyz');
    expect(cluster.treeText).toBe(tracing({ minio: { rootUser: { password: 'another one' } } }).treeText);
  });

  test('warns of a password that it would refuse, without quoting it', () => {
    expect(tracing({ minio: { rootUser: { password: 'short' } } }).warned).toEqual([
      'modules.tracing.minio.rootUser: its password has fewer than the 8 characters that MinIO needs to start',
    ]);
  });

  test('advises on the default image, and takes another', () => {
    expect(tracing({}).diagnostics).toMatchObject([{ severity: 'advisory' }]);
    const cluster = tracing({ minio: { image: 'images.example.com:5000/minio:1@sha256:abc' } });
    expect(cluster.diagnostics).toEqual([]);
    expect(cluster.valuesOf('minio-tracing').image).toEqual({
      repository: 'images.example.com:5000/minio',
      tag: '1@sha256:abc',
    });
    expect(refusal(() => tracing({ minio: { clientImage: 'example.com/mc' } }))).toContain(
      'must be an image with a tag',
    );
  });

  test("leaves a user's own list of buckets to the chart's script", () => {
    const renderers = (values: object) =>
      tracing({ minio: { values } }).object('HelmRelease', 'minio-tracing').spec.postRenderers.slice(0, -1);
    expect(renderers({})).toHaveLength(1);
    expect(renderers({ buckets: [{ name: 'tempo' }, { name: 'mine' }] })).toEqual([]);
  });
});

describe('an external endpoint', () => {
  test.each([
    [{ endpoint: 's3.eu-west-1.amazonaws.com' }, 'eu-west-1'],
    [{ endpoint: 's3.dualstack.us-gov-west-1.amazonaws.com' }, 'us-gov-west-1'],
    [{ endpoint: 's3.amazonaws.com' }, undefined],
    [{ endpoint: 's3.eu-west-1.amazonaws.com', region: 'fr-par' }, 'fr-par'],
  ])('%j is in the region %s', (endpoint, region) => {
    expect(s3Of(tracing({ tempo: onS3('traces', endpoint) })).region).toBe(region);
  });

  test('takes its keys as literals, by reference, or not at all', () => {
    const literal = tracing({ tempo: onS3('traces', { accessKeyId: 'the-id', secretAccessKey: AWKWARD_PASSWORD }) });
    expect(keyRefs(literal).map(({ name, key }: any) => literal.literal(name, key))).toEqual([
      'the-id',
      AWKWARD_PASSWORD,
    ]);
    expect(literal.treeText).toBe(tracing({ tempo: onS3('traces') }).treeText);
    expect(
      keyRefs(tracing({ tempo: onS3('traces', { credentials: { name: 'own', keys: { accessKeyId: 'id' } } }) })),
    ).toEqual([
      { name: 'own', key: 'id' },
      { name: 'own', key: 'secretAccessKey' },
    ]);
  });

  test('is ignored unless the backend names it', () => {
    expect(s3Of(tracing({ tempo: { externalEndpoint: { endpoint: 'https://wrong' } } })).endpoint).toBe(
      'minio-tracing.tracing.svc:9000',
    );
  });

  test.each([
    [{ endpoint: undefined }, 'endpoint: is required'],
    [{ bucketName: '' }, 'bucketName: is required'],
    [{ bucketName: 'a/b' }, 'bucketName: must be'],
    [{ endpoint: 'https://id:hunter2@s3.example.com' }, 'leave out the scheme'],
    [{ endpoint: 's3.example.com/bucket' }, 'endpoint: must be a host'],
    [{ endpoint: '999.1.1.1' }, 'cannot exist'],
    [{ endpoint: 's3.example.com:99999' }, 'cannot exist'],
    [{ endpoint: 's3.example.com:0' }, 'cannot exist'],
    [{ region: '{{ .Values }}' }, 'region: must be a name'],
    [{ secretAccessKey: 'hunter2' }, 'accessKeyId: is required beside secretAccessKey'],
    [{ secretAccessKey: 'hunter2', credentials: { name: 'own' } }, 'cannot be given beside'],
  ])('refuses %j', (endpoint, message) => {
    const said = refusal(() => tracing({ tempo: onS3('traces', endpoint) }));
    expect(said).toContain(message);
    expect(said).not.toContain('hunter2');
  });
});

describe('flotilla diff', () => {
  const status = async (before: object, after: object) => {
    const root = folderWith({});
    const [from = '', to = ''] = [before, after].map(({ common, ...modules }: any, index) => {
      const out = join(root, `tree-${index}`);
      expect(synthTo(out, (app) => new ClusterChart(app, 'test', { common, modules })).status).toBe(0);
      return out;
    });
    return (await flotilla('diff', from, to)).status;
  };
  const monitoring = (type: string, more = {}) => ({ monitoring: { type, ...more } });
  const loki = (config = {}) => ({ logging: { type: 'loki', loki: config } });
  const opensearch = (config = {}) => ({ logging: { type: 'opensearch', opensearch: { type: 'single', ...config } } });
  const tempo = (config = {}, minio = {}) => ({ tracing: { type: 'tempo', tempo: config, minio } });

  test.each([
    ['Prometheus to an agent', monitoring('prometheus'), monitoring('prometheusAgent')],
    ['Mimir to Prometheus', monitoring('mimir'), monitoring('prometheus')],
    ['monitoring to none', monitoring('prometheus'), monitoring('none')],
    [
      "Prometheus's volume",
      monitoring('prometheus'),
      monitoring('prometheus', { prometheus: { storageSize: '200Gi' } }),
    ],
    ["Mimir's bucket", monitoring('mimir', { mimir: onS3('one') }), monitoring('mimir', { mimir: onS3('two') })],
    ['Loki to OpenSearch', loki(), opensearch()],
    ['OpenSearch to Loki', opensearch(), loki()],
    ["Loki's backend", loki(onS3('loki')), loki()],
    ["Loki's date", loki({ tsdbStartDate: '2024-11-20' }), loki({ tsdbStartDate: '2024-11-21' })],
    ["the removal of Loki's date", loki({ tsdbStartDate: '2024-11-20' }), loki()],
    ['Loki beginning to delete', loki({ retentionTime: '0s' }), loki()],
    ['three OpenSearch nodes to one', opensearch({ type: 'triple' }), opensearch()],
    ["Tempo's backend", tempo(), tempo(onS3('tempo'))],
    ["MinIO's volumes", tempo(), tempo({}, { storageSize: '30Gi' })],
    ['the storage class', loki(onS3('loki')), { ...loki(onS3('loki')), common: { storageClass: 'fast' } }],
  ])('stops at %s', async (_, before, after) => {
    expect(await status(before, after)).toBe(3);
  });

  test.each([
    ['Prometheus to Mimir', monitoring('prometheus'), monitoring('mimir')],
    ['the agent to Prometheus', monitoring('prometheusAgent'), monitoring('prometheus')],
    ["Loki's resources", loki(), loki({ resources: { limits: { memory: '2Gi' } } })],
  ])('passes %s', async (_, before, after) => {
    expect(await status(before, after)).toBe(0);
  });
});
