import { parse, stringify } from 'yaml';
import { ClusterChart, Fleet, Unit } from '../../lib';
import { synthTo } from '../support/output';
import { project, sealedLookalike, secret } from './project';

const ROOT = 'tracing/minio-tracing-root';
const SEALED = sealedLookalike(ROOT, 'rootUser', 'rootPassword');
const tracing = (rootUser?: any) =>
  project((app) => new ClusterChart(app, 'prod', { modules: { tracing: { type: 'tempo', minio: { rootUser } } } }));

test.each([
  ['as sops writes it', SEALED],
  ['checked out on Windows', SEALED.replaceAll('\n', '\r\n')],
])('a sealed file %s is copied byte for byte into a unit that Flux decrypts and never prunes', (_, text) => {
  const repo = tracing();
  repo.save('sealed/prod/root.yaml', text);
  expect(repo.synth()).toMatchObject({ status: 0, stderr: expect.not.stringMatching(/^warning/m) });
  const [copy] = parse(repo.read('dist/prod/units/secrets/kustomization.yaml')).resources;
  expect(repo.read(`dist/prod/units/secrets/${copy}`)).toBe(text);
  expect(parse(repo.read('dist/prod/flux/secrets.yaml')).spec).toMatchObject({
    decryption: { provider: 'sops', secretRef: { name: 'sops-age' } },
    dependsOn: [{ name: 'namespaces' }],
    prune: false,
  });
  expect(repo.read('dist/prod/inventory.json')).toContain('"namespace":"flux-system","name":"sops-age"');
});

test("a Secret for a user's own namespace does not wait for the unit that reads it", () => {
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { team: 'a' } } };
  const repo = project((app) => new Unit(new ClusterChart(app, 'prod'), 'shop').add(namespace));
  repo.save('sealed/prod/db.yaml', sealedLookalike('shop/db', 'password'));
  repo.synth();
  expect(parse(repo.read('dist/prod/flux/secrets.yaml')).spec.dependsOn).toEqual([{ name: 'namespaces' }]);
  expect(parse(repo.read('dist/prod/units/namespaces/manifests.yaml'))).toMatchObject(namespace);
});

test("a driven member's files are opened on the hub, by a key in the namespace of its Kustomization", () => {
  const repo = project((app) => new Fleet(app, 'fleet', { driveFromHub: true, clusters: [{ name: 'a' }] }));
  repo.save('sealed/a/db.yaml', sealedLookalike('shop/db', 'password'));
  repo.synth();
  expect(parse(repo.read('dist/hub/flux/a.secrets.manifests.yaml'))).toMatchObject({
    metadata: { namespace: 'fleet-hub' },
    spec: { decryption: { provider: 'sops' }, kubeConfig: { secretRef: { name: 'a-kubeconfig' } } },
  });
  expect(repo.read('dist/hub/inventory.json')).toContain('"namespace":"fleet-hub","name":"sops-age"');
});

test.each([
  ['in the clear', stringify(secret(ROOT, { rootUser: 'hush' })), 'is not encrypted'],
  ['with a value added by hand', SEALED.replace('stringData:', 'stringData:\n    more: hush'), 'is not encrypted'],
  ['with no namespace', SEALED.replace(/ +namespace: .*\n/, ''), 'no valid metadata.namespace'],
  ['encrypted whole', SEALED.replace('kind: Secret', 'kind: ENC[x]'), 'more than data and stringData'],
  ['with two Secrets', `${SEALED}---\n${sealedLookalike('shop/db', 'password')}`, 'holds several Secrets'],
])('a file %s is refused, and not quoted', (_, text, message) => {
  const repo = tracing();
  repo.save('sealed/prod/root.yaml', text);
  const { status, stderr } = repo.synth();
  expect([status, repo.has('dist/prod/units/secrets')]).toEqual([1, false]);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('hush');
});

test('a key that is missing warns', () => {
  const repo = tracing();
  repo.save('sealed/prod/root.yaml', sealedLookalike(ROOT, 'rootUser'));
  expect(repo.synth().stderr).toMatch(/^warning: .*root\.yaml: Secret tracing\/minio-tracing-root lacks rootPassword/m);
});

test('a Secret cannot be both sealed and synced', () => {
  const repo = tracing({ externalSecret: { store: 'vault', key: 'minio' } });
  repo.save('sealed/prod/root.yaml', SEALED);
  expect(repo.synth().stderr).toContain('is also made by the ExternalSecret');
});

test('the folder cannot be where a synth would erase it', () => {
  const repo = tracing();
  const { stderr } = synthTo(repo.at('dist'), (app) => new ClusterChart(app, 'prod'), {
    sealed: repo.at('dist/sealed'),
  });
  expect(stderr).toContain('must be outside the output folder');
});
