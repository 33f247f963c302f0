// Add-ons in packages of their own, each installed with its own second copy of Flotilla.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { filesIn, folderWith } from '../support/folders';
import { ROOT, runIn } from '../support/installed';
import { cloneInto, pack, run } from '../support/packed';
import { needs } from './support';

const TIMEOUT = 900_000;
const TENANTS = join(ROOT, 'examples/tenants');
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

const tracingFleet = (
  imports: string,
  use: string,
  section: string,
) => `import { Fleet, FleetApp } from 'cdk8s-flotilla';
${imports}
const clusterIssuer = { name: 'acme', email: 'ops@example.com', type: 'http01' } as const;
const app = new FleetApp({ gitPath: 'dist' });
new Fleet(app, 'fleet', {
  use: [${use}],
  defaults: {
    common: { registry: 'mirror.example.com', nodeSelector: { pool: 'infra' }, networkPoliciesEnabled: true },
    modules: {
      ingress: { baseDomain: 'example.com', haproxy: { type: 'single' }, certManager: { clusterIssuer } },
      auth: { provider: { type: 'basicAuth' } },
      monitoring: { type: 'prometheus' },
    },
  },
  groups: [{ name: 'all', selector: {}, props: { ${section}: { tracing: {
    type: 'tempo', minio: { rootUser: { username: 'root', password: 'a-literal-password' } } } } } }],
  clusters: [{ name: 'prod', props: { ${section}: { tracing: { tempo: { retentionTime: '2d' } } } } }],
});
app.synth();
`;

/** Our tracing module and its components, with their imports changed and a schema made from their own props. */
function copyTracing(folder: string): void {
  const src = join(folder, 'src');
  // A Set's iterator also visits the files that are added on the way.
  const paths = new Set(['modules/tracing/tracing-module.ts']);
  for (const path of paths) {
    const text = readFileSync(join(ROOT, 'lib', path), 'utf8');
    for (const [, target] of text.matchAll(/(?:from |require\()'(\.[^']*)'/g)) {
      const imported = join(path, '..', target!);
      if (imported !== 'addon') paths.add(imported.endsWith('.json') ? imported : `${imported}.ts`);
    }
    expect(path).toMatch(/^(modules|components)\//);
    mkdirSync(join(src, path, '..'), { recursive: true });
    const outside = text
      .replace(/'(\.\.\/)+addon'/g, "'cdk8s-flotilla/addon'")
      .replace(/^ +builtIn: .*\n/m, '')
      .replace("schema: 'TracingModuleProps'", "schema: require('../../schema.json')");
    writeFileSync(join(src, path), outside);
  }
  writeFileSync(join(src, 'index.ts'), "export { TracingModule } from './modules/tracing/tracing-module';\n");
}

needs({ programs: ['npm', 'git', 'helm'] }).describe('an add-on from another package', () => {
  const [clone, tenants, tracing] = [folderWith(), folderWith(), folderWith()];
  const project = folderWith({
    'package.json': '{ "private": true }',
    'cdk8s.yaml': 'app: node $PROGRAM.js\n',
    'tenants.ts': readFileSync(join(TENANTS, 'fleet.ts'), 'utf8'),
    'ours.ts': tracingFleet('', '', 'modules'),
    'copied.ts': tracingFleet("import { TracingModule } from 'copied-tracing';", 'TracingModule', 'addons'),
    'types.ts': `import { Fleet, FleetApp, Release } from 'cdk8s-flotilla';
import { Tenants } from 'example-flotilla-tenants';
// @ts-expect-error The layers have the add-on's types.
new Fleet(new FleetApp(), 'a', { use: [Tenants], clusters: [], defaults: { addons: { tenants: { defaultQuota: 1 } } } });

interface Values { readonly replicas: number }
const values: Values = { replicas: 1 };
const release = { namespace: 'a', chart: { repository: 'https://charts.example.com', name: 'a' } };
new Release(new FleetApp(), 'a', { ...release, values });
// @ts-expect-error A release's values are checked against their interface.
new Release<Values>(new FleetApp(), 'a', { ...release, values: { replicas: 'one' } });
`,
  });
  const flotilla = (PROGRAM: string, ...args: string[]) =>
    runIn(project, join(project, 'node_modules/.bin/flotilla'), args, { PROGRAM });
  const treeOf = (program: string) => {
    const ran = flotilla(program, 'synth', '--out', `out/${program}`, '--strict');
    expect(ran).toMatchObject({ status: 0 });
    return filesIn(join(project, 'out', program));
  };

  beforeAll(() => {
    cloneInto(clone);
    const first = pack(clone);
    run(clone, 'npm', 'version', 'patch', '--no-git-tag-version');
    const second = pack(clone);

    const { peerDependencies, ...manifest } = readJson(join(TENANTS, 'package.json'));
    const { 'cdk8s-flotilla': _flotilla, ...peers } = peerDependencies;
    const install = (folder: string, name: string) => {
      const dependencies = { 'cdk8s-flotilla': `file:${second}` };
      writeFileSync(
        join(folder, 'package.json'),
        JSON.stringify({ ...manifest, name, dependencies, peerDependencies: peers }),
      );
      const config = readJson(join(TENANTS, 'tsconfig.json'));
      config.compilerOptions.resolveJsonModule = true;
      writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
      run(folder, 'npm', 'install');
    };
    cpSync(join(TENANTS, 'src'), join(tenants, 'src'), { recursive: true });
    install(tenants, manifest.name);
    copyTracing(tracing);
    install(tracing, 'copied-tracing');
    const generate =
      '--path src/modules/tracing/props.ts --type TracingConfig --validation-keywords secret --no-type-check --out build/schema.json';
    run(tracing, join(ROOT, 'node_modules/.bin/ts-json-schema-generator'), ...generate.split(' '));

    const tools = Object.entries(manifest.devDependencies).map((entry) => entry.join('@'));
    run(project, 'npm', 'install', first, pack(tenants), pack(tracing), ...tools);
    const compile = '--strict --module node20 --types node tenants.ts ours.ts copied.ts types.ts';
    run(project, 'npx', '--no', '--', 'tsc', ...compile.split(' '));
  }, TIMEOUT);

  test.each(['example-flotilla-tenants', 'copied-tracing'])('%s has a copy of Flotilla of its own', (name) => {
    const versionIn = (folder: string) => readJson(join(folder, 'node_modules/cdk8s-flotilla/package.json')).version;
    expect(versionIn(join(project, 'node_modules', name))).not.toBe(versionIn(project));
  });

  test('the tenants add-on is configured in layers, and uses the ingress service', () => {
    const tree = treeOf('tenants');
    const objectsOn = (cluster: string): any[] =>
      parseYamlValues(tree[`${cluster}/units/tenants/manifests.yaml`]!, cluster);
    const namespacesOn = (cluster: string) => [
      ...new Set(objectsOn(cluster).map(({ metadata }) => metadata.namespace)),
    ];
    expect([namespacesOn('dev').sort(), namespacesOn('prod')]).toEqual([['sandbox', 'shop'], ['shop']]);
    const specOf = (wanted: string) => objectsOn('prod').find(({ kind }) => kind === wanted).spec;
    expect(specOf('ResourceQuota').hard).toEqual({ 'requests.cpu': '16', 'requests.memory': '4Gi' });
    expect(specOf('NetworkPolicy').ingress[0].from[0].namespaceSelector.matchExpressions[0].values).toEqual([
      'ingress-haproxy',
      'shop',
    ]);
    expect(tree['prod/units/tenants/manifests.yaml']).toMatchSnapshot();
    expect(flotilla('tenants', 'verify', 'out/tenants', '--cluster', 'dev', '--offline')).toMatchObject({ status: 0 });
    expect(flotilla('tenants', 'explain', 'prod', 'addons.tenants.namespaces.shop.quota').stdout).toBe(
      'addons.tenants.namespaces.shop.quota.requests.cpu: "16" (group prod)\n',
    );
  });

  test('a bad value stops the program, with its layer and no stack trace', () => {
    const program = readFileSync(join(project, 'tenants.js'), 'utf8').replace("'16'", "'lots'");
    writeFileSync(join(project, 'bad.js'), `${program}require('node:fs').writeFileSync('pushed', '');`);
    for (const ran of [runIn(project, 'node', ['bad.js']), flotilla('bad', 'synth')]) {
      expect(ran).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('group prod: addons.tenants.namespaces.shop.quota'),
      });
      expect(ran.stderr).not.toMatch(/^\s+at /m);
    }
    expect(existsSync(join(project, 'pushed'))).toBe(false);
  });

  test('our tracing module, copied out, gives the tree that ours gives', () => {
    const [ours, copied] = [treeOf('ours'), treeOf('copied')];
    // The inventory names the field that sets each Secret.
    const inventory = copied['prod/inventory.json']!.replaceAll('"addons.tracing.', '"modules.tracing.');
    expect(Object.keys(copied)).toEqual(Object.keys(ours));
    const documentsOf = (text: string) => text.split(/^---\n/m).sort();
    for (const [path, text] of Object.entries({ ...copied, 'prod/inventory.json': inventory })) {
      expect([path, documentsOf(text)]).toEqual([path, documentsOf(ours[path]!)]);
    }
    expect(copied['prod/units/tempo/manifests.yaml']).toMatch(/block_retention: "?48h/);
    expect(copied['prod/units/tempo/manifests.yaml']).toContain('mirror.example.com');
    const units = JSON.parse(inventory).units.filter(({ name }) => /tempo|tracing/.test(name));
    expect(units.map(({ name, kept }) => `${name}${kept ? ' (kept)' : ''}`)).toMatchSnapshot();
    const explained = flotilla('copied', 'explain', 'prod', 'addons.tracing').stdout;
    expect(explained).toContain('addons.tracing.minio.rootUser.password: "<secret>"');
    expect(explained + Object.values(copied).join()).not.toContain('a-literal-password');
  });
});
