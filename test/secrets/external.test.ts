import { synthCluster } from '../../lib/testing';
import { ingress } from '../support/edge';
import { backup, fleetWith, GCP } from '../support/plugins';

const stored = { externalSecret: { store: 'vault', key: 'entry' } };
const templateOf = (object: any) => object.spec.target.template;

test('an htpasswd line is made with functions that every release of the operator has', () => {
  const modules = {
    ingress: ingress({ haproxy: undefined, nginx: { type: 'single' } }),
    auth: { provider: { type: 'basicAuth', basicAuth: stored } },
  } as const;
  const templates = synthCluster({ modules }).all('ExternalSecret').map(templateOf);
  expect(templates).toEqual([{ type: 'Opaque', data: { auth: '{{ .username }}:{{ bcrypt .password }}' } }]);
});

test("Velero's file is the whole entry, or is put together from the two keys that Flux hands to the chart", () => {
  const withCredentials = (location: object) => {
    const { storage } = backup(location);
    return fleetWith({ backup: { storage: { ...storage, credentials: stored } } }).a;
  };
  expect(withCredentials(GCP).find('ExternalSecret', 'backup-keys').spec).toMatchObject({
    data: [{ secretKey: 'file', remoteRef: { key: 'entry' } }],
    target: { template: { data: { cloud: '{{ .file }}' } } },
  });
  const aws = withCredentials({});
  const { valuesFrom }: any = aws.find('HelmRelease', 'velero').spec;
  expect(Object.keys(templateOf(aws.find('ExternalSecret', 'backup-keys')).data)).toEqual(
    valuesFrom.map(({ valuesKey }: any) => valuesKey),
  );
});

test("Thanos' objstore.yml is put together in each namespace that reads it", () => {
  const s3 = { bucket: 'metrics', endpoint: 's3.example.com', credentials: stored };
  const { a, hub } = fleetWith({ metric: { thanos: { objectStoreConfig: { secretName: 'objstore', s3 } } } });
  for (const cluster of [a, hub]) {
    expect(templateOf(cluster.find('ExternalSecret', 'objstore')).data['objstore.yml']).toContain(
      'secret_key: {{ .secretKey | toJson }}',
    );
  }
});

test('a chart that may be the operator does not wait for a release that needs one of its Secrets', () => {
  const waitsFor = (credentials: any) => {
    const externalEndpoint = { endpoint: 's3.example.com', bucketName: 'backups', credentials };
    return synthCluster({
      modules: { dr: { type: 'on-premises', velero: { backend: 'externalEndpoint', externalEndpoint } } },
      plugins: {
        helm: {
          releases: [{ name: 'eso', namespace: 'eso', chart: 'oci://example.com/external-secrets', version: '2.9.0' }],
        },
      },
    }).unit('helm-eso-eso').dependsOn;
  };
  expect(waitsFor({ name: 'keys' })).toContain('velero');
  expect(waitsFor(stored)).not.toContain('velero');
});
