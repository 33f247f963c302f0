import { INGRESS, onS3, withModules } from '../support/observability';
import { refusal } from '../support/output';

const tracing = (tempo: object, more = {}) => withModules({ tracing: { type: 'tempo', tempo } }, more);

test.each([
  [undefined, '720h'],
  ['1.5h', '1.5h'],
  ['30d', '720h'],
  ['1w2d3h30m', '219h30m'],
  ['1y', '8760h'],
])('a retention of %s reaches Tempo as %s', (retentionTime, expected) => {
  expect(tracing({ retentionTime }).valuesOf('tempo-distributed').compactor.config.compaction.block_retention).toBe(
    expected,
  );
});

test.each([
  ['a month', 'must be a duration'],
  ['0', 'would delete every trace'],
  ['0d', 'would delete every trace'],
  ['-1h', 'would delete every trace'],
])('a retention of %s is refused', (retentionTime, message) => {
  expect(refusal(() => tracing({ retentionTime }))).toContain(message);
});

test('MinIO comes first, and only for its backend', () => {
  expect(tracing({}).unitNames).toEqual(['namespaces', 'minio-tracing', 'tempo']);
  expect(tracing(onS3('traces'), { services: { ingress: INGRESS } }).unitNames).toEqual(['namespaces', 'tempo']);
});

test("the console's basic auth has its Secret in this namespace", () => {
  const cluster = tracing({}, { services: { ingress: INGRESS, auth: { type: 'basicAuth' } } });
  expect(cluster.object('Ingress', 'minio').spec.rules[0].host).toBe('minio-tracing.ops.example.com');
  expect(cluster.secretNames).toContain('tracing/basic-auth');
});
