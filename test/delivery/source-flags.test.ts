import { join } from 'node:path';
import { parse } from 'yaml';
import { filesIn, folderWith } from '../support/folders';
import { furyctl, saved } from '../support/furyctl';
import { flotilla } from '../support/output';

// A flag reaches its prop by name alone, so the type checker cannot see the two drift apart.
async function bootstrapWith(flags: Record<string, string>) {
  const out = join(folderWith(), 'dist');
  expect(await flotilla('synth', saved(furyctl()), '--out', out, ...Object.entries(flags).flat())).toMatchObject({
    status: 0,
  });
  const files = filesIn(join(out, 'prod/bootstrap'));
  return { source: parse(files['source.yaml']!), root: parse(files['root.yaml']!) };
}

test('the git flags reach the source and the root Kustomization', async () => {
  const { source, root } = await bootstrapWith({
    '--git-url': 'https://git.example.com/fleet',
    '--git-branch': 'live',
    '--git-path': 'clusters/out',
    '--source-name': 'platform',
    '--source-secret': 'login',
  });
  expect(source).toMatchObject({
    kind: 'GitRepository',
    metadata: { name: 'platform' },
    spec: { url: 'https://git.example.com/fleet', ref: { branch: 'live' }, secretRef: { name: 'login' } },
  });
  expect(root.spec).toMatchObject({
    path: './clusters/out/prod/flux',
    sourceRef: { kind: 'GitRepository', name: 'platform' },
  });
});

test('--oci-url makes the source an artifact', async () => {
  const { source, root } = await bootstrapWith({ '--oci-url': 'oci://registry.example.com/fleet:v2' });
  expect(source).toMatchObject({
    kind: 'OCIRepository',
    spec: { url: 'oci://registry.example.com/fleet', ref: { tag: 'v2' } },
  });
  expect(root.spec).toMatchObject({ path: './prod/flux', sourceRef: { kind: 'OCIRepository' } });
});
