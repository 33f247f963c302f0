// Installs the package as its users do, with the real npm and whatever registry that is set up for.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { parsePage } from '../docs/pages';
import { folderWith } from '../support/folders';
import { ROOT, runIn } from '../support/installed';
import { cloneInto, pack, run } from '../support/packed';
import { needs } from './support';

const TIMEOUT = 900_000;

const STOCK_APP = `import { App, Chart } from 'cdk8s';
import { TracingModule } from 'cdk8s-flotilla';
import { synthCluster } from 'cdk8s-flotilla/testing';

const app = new App();
new TracingModule(new Chart(app, 'mine'), 'tracing', { type: 'tempo', tempo: { retentionTime: '2d' } });
app.synth();
console.log(synthCluster({ modules: { tracing: { type: 'tempo' } } }).snapshot());

export function neverCalled(): void {
  // @ts-expect-error The types are not \`any\`.
  new TracingModule(app, 'wrong', { type: 'jaeger' });
}
`;

needs({ programs: ['npm', 'git'] }).describe('the package', () => {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const tools = ['typescript', '@types/node'].map((name) => `${name}@${manifest.devDependencies[name]}`);
  const clone = folderWith();
  const sources = { tarball: '', 'git URL': `git+${pathToFileURL(clone)}` };

  beforeAll(() => {
    cloneInto(clone);
    sources.tarball = pack(clone);
  }, TIMEOUT);

  describe.each(['tarball', 'git URL'] as const)('from a %s', (kind) => {
    const folder = folderWith({ 'package.json': '{ "private": true }', 'main.ts': STOCK_APP });
    const installed = join(folder, 'node_modules/cdk8s-flotilla');
    const files = () =>
      readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter((path) =>
        /^(?!node_modules).*\.\w+$|^LICENSE$/.test(path),
      );

    beforeAll(() => void run(folder, 'npm', 'install', sources[kind], ...tools), TIMEOUT);

    test('its types resolve, and a module works in a stock App and Chart', () => {
      // With no skipLibCheck, so that a declaration which names a stripped one fails.
      run(folder, 'npx', '--no', '--', 'tsc', '--strict', '--module', 'node20', '--types', 'node', 'main.ts');
      expect(run(folder, 'node', 'main.js')).toContain('unit tempo');
      const objects: any[] = parseYamlValues(readFileSync(join(folder, 'dist/mine.k8s.yaml'), 'utf8'), 'mine');
      const tempo = objects.find(
        ({ kind, metadata }) => kind === 'HelmRelease' && metadata.name === 'tempo-distributed',
      );
      expect(tempo.spec.values.compactor.config.compaction.block_retention).toBe('48h');
    });

    test("the types resolve under the older compiler and settings of cdk8s init's projects", () => {
      const older = require.resolve('typescript/bin/tsc', {
        paths: [join(ROOT, 'node_modules/ts-json-schema-generator')],
      });
      const settings = '--noEmit --strict --module commonjs --target es2020 --types node';
      expect(run(folder, 'node', older, ...settings.split(' '), 'main.ts')).toBe('');
    });

    test('flotilla runs', () => {
      expect(run(folder, 'npx', '--no', '--', 'flotilla', '--version').trim()).toBe(manifest.version);
      run(
        folder,
        'npx',
        '--no',
        '--',
        'flotilla',
        'synth',
        join(ROOT, 'test/formats/fixtures/furyctl.yaml'),
        '--out',
        'tree',
      );
      expect(existsSync(join(folder, 'tree/prod/flux/kustomization.yaml'))).toBe(true);
    });

    test('cdk8s and constructs are shared with the user, and the insides cannot be imported', () => {
      for (const peer of ['cdk8s', 'constructs']) {
        expect(Object.keys(manifest.peerDependencies)).toContain(peer);
        expect(run(folder, 'npm', 'ls', '--all', '--parseable', peer).trim().split('\n')).toHaveLength(1);
      }
      const { stderr } = runIn(folder, 'node', ['-e', 'require("cdk8s-flotilla/build/lib/base/json.js")']);
      expect(stderr).toContain('ERR_PACKAGE_PATH_NOT_EXPORTED');
    });

    test('every link in its pages leads to a file that it holds', () => {
      const pages = files().filter((path) => path.endsWith('.md'));
      const targets = pages.flatMap((path) =>
        parsePage(path, readFileSync(join(installed, path), 'utf8'))
          .links.filter((link) => !/^([a-z]+:|#)/.test(link))
          .map((link) => join(path, '..', link.replace(/#.*/, ''))),
      );
      expect(targets).toContain('docs/getting-started.md');
      expect(targets.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
    });

    test('it holds code, schemas and its papers, and every dependency that the code loads and no other', () => {
      const allowed =
        /^(build\/(lib|imports)\/.*\.(js|d\.ts|json)|schemas\/.*\.json|(docs|examples)\/.*|package\.json|[A-Z]+\.md|api\.txt|main\.ts|LICENSE)$/;
      expect(files().filter((path) => !allowed.test(path))).toEqual([]);
      expect(files()).toContain('schemas/furyctl.schema.json');
      expect(files()).not.toContain('build/lib/cli/main.d.ts');
      const code = files()
        .filter((path) => path.endsWith('.js'))
        .map((path) => readFileSync(join(installed, path), 'utf8'));
      const loaded = code.flatMap((text) => [
        ...text.matchAll(/\b(?:require|import)\(["']((?:@[\w-]+\/)?\w[\w.-]*)["'/]/g),
      ]);
      expect([...new Set(loaded.map(([, name]) => name))].sort()).toEqual(
        Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).sort(),
      );
    });
  });

  test(
    'flotilla init, run from the tarball, makes a project that installs, synthesizes and passes its test',
    () => {
      const folder = folderWith();
      const cache = folderWith({ 'package.json': '{}' });
      run(cache, 'npm', 'install', sources.tarball);
      run(folder, join(cache, 'node_modules/.bin/flotilla'), 'init');
      run(folder, 'npm', 'install');
      run(folder, 'npm', 'run', 'synth', '--', '--strict');
      run(folder, 'npm', 'test');
      expect(readFileSync(join(folder, '__snapshots__/clusters.test.ts.snap'), 'utf8')).toContain('unit cert-manager');
    },
    TIMEOUT,
  );
});
