import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';

const externalEndpoint = { endpoint: 's3.example.com', bucketName: 'data' };
const warnings = (modules: any) => formatDiagnostics(synthCluster({ modules }).warnings);

describe.each([
  ['dr', 'on-premises', 'velero'],
  ['logging', 'loki', 'loki'],
  ['monitoring', 'mimir', 'mimir'],
  ['tracing', 'tempo', 'tempo'],
])('in %s', (module, type, program) => {
  const warningsWith = (block: object) => warnings({ [module]: { type, [program]: block } });

  test.each([undefined, 'minio'])('an externalEndpoint with the backend %s is a warning', (backend) => {
    expect(warningsWith({ backend, externalEndpoint })).toContain(
      `${module}.${program}.externalEndpoint: has no effect, because backend is minio\n  fix: set backend: externalEndpoint`,
    );
  });

  test('one that is chosen, or whose fields are all empty, is none', () => {
    expect(warningsWith({ backend: 'externalEndpoint', externalEndpoint })).not.toContain('has no effect');
    expect(warningsWith({ externalEndpoint: { endpoint: '', insecure: false } })).not.toContain('has no effect');
  });
});

test("each of Velero's two outside backends is a warning under the other", () => {
  const velero = { externalEndpoint, gcs: { bucketName: 'data' } };
  const under = (backend: string) => warnings({ dr: { type: 'on-premises', velero: { ...velero, backend } } });
  expect(under('gcs')).toContain('externalEndpoint: has no effect, because backend is gcs');
  expect(under('externalEndpoint')).toContain('gcs: has no effect, because backend is externalEndpoint');
});
