import { join } from 'node:path';
import { fleetName } from '../../lib/bundles/names';
import {
  A_AND_B,
  bundlesOf,
  CHART,
  clusterObject,
  configMap,
  gitRepo,
  kustomizationOf,
  namesOf,
  releaseOf,
  savedObjects,
  synthFolder,
  treeWith,
} from '../support/bundles';
import { filesIn, folderWith } from '../support/folders';
import { flotilla } from '../support/output';

const HELM = 'helm:\n  repo: https://charts.example.com\n  chart: shop\n';
const DIGITS = `${'1234567890'.repeat(5)}123`;
const under = (spec: object = {}, metadata: object = {}) => [...A_AND_B, gitRepo(spec, metadata)];
const read = (text: string | Buffer, props = {}) => synthFolder({ 'shop/fleet.yaml': text }, A_AND_B, props);

test.each([
  [['bundle.name.example.com'], 'bundle-name-example-com-645ef821'],
  [['long-name-test--App_-_12.factor'], 'long-name-test-app-12-factor-0efbac37'],
  [[DIGITS], DIGITS],
  [[`${DIGITS}a`], '12345678901234567890123456789012345678901234567-fdba4'],
  [[`${DIGITS.slice(0, 46)}-1234567`], '1234567890123456789012345678901234567890123456-d0bce'],
  [['infra', '.'], 'infra'],
  [['infra', 'apps/cert-manager'], 'infra-apps-cert-manager'],
  [['infra', './apps/cert/manager/'], 'infra-apps-cert-manager'],
  [['infra', 'apps/My_App'], 'infra-apps-my-app-bb508565'],
  [['infra', 'charts/v1.2'], 'infra-charts-v1-2-5c4dc55b'],
  [
    ['platform-production', 'clusters/europe-west/monitoring/kube-prometheus-stack'],
    'platform-production-clusters-europe-west-monito-e2de7',
  ],
])('%j is named %s', (steps, name) => {
  expect(fleetName(...steps)).toBe(name);
});

describe('discovery', () => {
  const FILES = {
    'apps/a/fleet.yaml': 'defaultNamespace: outer',
    'apps/a/a.yaml': configMap('a'),
    'apps/a/inner/fleet.yml': '',
    'apps/a/inner/b.yaml': configMap('b'),
    'apps/c/fleet.yaml': 'name: chosen',
    'apps/c/fleet.yml': 'name: ignored',
    'apps/c/c.yaml': configMap('c'),
    'loose/d.yaml': configMap('d'),
    '.git/x/fleet.yaml': HELM,
  };

  test('finds nested bundles, which inherit nothing, and makes one of the rest', async () => {
    const { a } = (await synthFolder(FILES, under())).clusters;
    const places = (name: string) =>
      a.unit(`bundle-${name}`).objects.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
    expect(Object.fromEntries(bundlesOf(a).map((name) => [name, places(name)]))).toEqual({
      chosen: ['default/c'],
      infra: ['default/d'],
      'infra-apps-a': ['outer/a'],
      'infra-apps-a-inner': ['default/b'],
    });
  });

  test.each([
    [['loose'], ['infra-loose']],
    [
      ['apps/*', 'apps/a/'],
      ['chosen', 'infra-apps-a', 'infra-apps-a-inner'],
    ],
    [
      ['./l?ose', '/apps/[b-d]'],
      ['chosen', 'infra-loose'],
    ],
  ])('with the paths %j finds %j', async (paths, names) => {
    expect(bundlesOf((await synthFolder(FILES, under({ paths }))).clusters.a)).toEqual(names);
  });

  test('with no GitRepo, names come from folders and loose files warn', async () => {
    const { clusters, warnings } = await synthFolder(FILES);
    expect(bundlesOf(clusters.a)).toEqual(['apps-a', 'apps-a-inner', 'chosen']);
    expect(warnings).toMatch(/loose\/d.yaml: lies in no folder with a fleet.yaml/);
  });

  test("takes a GitRepo's own list of folders and option files", async () => {
    const files = {
      'app/dev.yaml': 'defaultNamespace: dev',
      'app/prod.yaml': 'defaultNamespace: prod',
      'app/a.yaml': configMap('a'),
    };
    const bundles = ['dev.yaml', 'prod.yaml'].map((options) => ({ base: 'app', options }));
    const { clusters, warnings } = await synthFolder(files, under({ bundles }));
    expect(bundlesOf(clusters.a)).toEqual(['infra-app-dev', 'infra-app-prod']);
    expect(clusters.a.all('ConfigMap').map(({ metadata }) => metadata.namespace)).toEqual(['dev', 'prod']);
    expect(warnings).toBe('');
  });

  test("reads Fleet's objects that lie beside the bundles, also as a List", async () => {
    const files = {
      'shop/fleet.yaml': HELM,
      'repo.yaml': gitRepo(),
      'clusters.yaml': { apiVersion: 'v1', kind: 'List', items: A_AND_B },
    };
    const { clusters } = await synthFolder(files, []);
    expect(Object.values(clusters).map(bundlesOf)).toEqual([['infra-shop'], ['infra-shop']]);
  });

  test('with no Cluster there is one, named local', async () => {
    expect(Object.keys((await synthFolder({ 'shop/fleet.yaml': HELM }, [])).clusters)).toEqual(['local']);
  });

  test('a bundle with nothing in it warns', async () => {
    const { warnings } = await synthFolder({ 'shop/fleet.yaml': '', 'shop/README.md': 'Soon.' });
    expect(warnings).toMatch(/shop\/fleet.yaml: bundle shop installs nothing/);
  });

  test.each<[string, object, object[], RegExp]>([
    ['no bundle', { 'README.md': '' }, under(), /has no bundle in/],
    ['a path that is no glob', FILES, under({ paths: ['[z-a]'] }), /spec.paths\[0\]: .*is not a glob/],
    [
      'two folders of one name',
      { 'a-b/fleet.yaml': HELM, 'a/b/fleet.yaml': HELM },
      under(),
      /is named infra-a-b, and so is/,
    ],
    [
      'two clusters of one name',
      FILES,
      [clusterObject('a'), clusterObject('a', {}, {}, { namespace: 'b' })],
      /one folder per name/,
    ],
  ])('refuses %s', async (_, files: any, objects, message) => {
    await expect(synthFolder(files, objects)).rejects.toThrow(message);
  });

  test('the output is no input to the next run', async () => {
    const folder = treeWith({ 'fleet.yaml': 'name: shop', 'a.yaml': configMap('a') });
    const args = ['synth', folder, savedObjects(A_AND_B), '--out', join(folder, 'dist'), '--strict'];
    await flotilla(...args);
    const first = filesIn(folder);
    expect(await flotilla(...args)).toMatchObject({ status: 0 });
    expect(filesIn(folder)).toEqual(first);
  });
});

describe('a GitRepo', () => {
  test("wins over a bundle's namespace and switches, and loses to its labels", async () => {
    const bundle = {
      labels: { team: 'own' },
      serviceAccount: 'own',
      helm: CHART,
      targetCustomizations: [{ clusterName: 'a', namespace: 'own' }],
    };
    const spec = { targetNamespace: 'forced', serviceAccount: 'repo', paused: true, correctDrift: { enabled: true } };
    const { a } = (
      await synthFolder({ 'shop/fleet.yaml': bundle }, under(spec, { labels: { team: 'repo', more: 'x' } }))
    ).clusters;
    expect(a.find('HelmRelease', 'infra-shop', 'forced').spec).toMatchObject({
      releaseName: 'infra-shop',
      serviceAccountName: 'repo',
      suspend: true,
      driftDetection: { mode: 'enabled' },
    });
    expect(kustomizationOf(a, 'bundle-infra-shop').metadata.labels).toMatchObject({
      team: 'own',
      more: 'x',
      'fleet.cattle.io/repo-name': 'infra',
    });
  });

  test.each([
    ['^https://charts\\.example\\.com', ['login']],
    ['https://charts', ['login']],
    // Fleet anchors it, or an address could get the login by naming the trusted one further on.
    ['example\\.com', []],
    ['^https://other', []],
    [undefined, []],
  ])('with helmRepoURLRegex %j sends the login %j', async (helmRepoURLRegex, names) => {
    const { a } = (await synthFolder({ 'shop/fleet.yaml': HELM }, under({ helmSecretName: 'login', helmRepoURLRegex })))
      .clusters;
    expect(a.all('HelmRepository').flatMap(({ spec }: any) => spec.secretRef?.name ?? [])).toEqual(names);
    expect(a.inventory.secrets.map(({ name }) => name)).toEqual(names);
  });
});

describe('a fleet.yaml', () => {
  const CLEAN = `defaultNamespace: web\n${HELM}  version: "1.10"\n  atomic: true\n  values:\n    a: web\n`;

  test.each<[string, string | Buffer]>([
    ['other key case', CLEAN.replace('defaultNamespace', 'defaultnamespace').replace('helm', 'Helm')],
    ['a version with no quotes', CLEAN.replaceAll('"', '')],
    ['yes for true', CLEAN.replace('true', 'yes')],
    ['nulls and empty texts', `${CLEAN}  valuesFiles:\n  releaseName: ""\nlabels:\nnamespace: ~\ndependsOn:\n`],
    ['an anchor that is set twice', `name: &x shop\n${CLEAN.replace('web', '&x web').replace('a: web', 'a: *x')}`],
    ['a merge key', CLEAN.replace('  atomic: true', '  <<: {atomic: true}')],
    ['document markers', `---\n${CLEAN}---\n`],
    ['Windows line ends and a byte order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ])('with %s gives the same tree', async (_, text) => {
    const [clean, other] = [await read(CLEAN), await read(text)];
    expect(releaseOf(clean.clusters.a).chart.spec.version).toBe('1.10');
    expect([other.files, other.warnings]).toEqual([
      clean.files,
      expect.stringMatching(/^[^\n]*has the range 1\.10,.*\n.*$/),
    ]);
  });

  test('has its unknown keys reported with file, line and a suggestion, as errors under --strict', async () => {
    const text = `defaultNamesapce: web\n${HELM}  wait: true\ntakeOwnership: true\ntargetNamespace: web\n`;
    const { warnings } = await read(text);
    expect(warnings).toMatch(/shop\/fleet.yaml:1: defaultNamesapce: unknown field.*\n.*"defaultNamespace"/);
    expect(warnings).toMatch(/shop\/fleet.yaml:5: helm.wait: unknown field.*\n.*"timeoutSeconds"/);
    expect(warnings).toMatch(/:6: takeOwnership: unknown field.*\n.*"helm.takeOwnership"/);
    expect(warnings).toMatch(/:7: targetNamespace: unknown field.*\n.*"namespace"/);
    const out = folderWith();
    const { status, stderr } = await flotilla(
      'synth',
      treeWith({ 'fleet.yaml': text.replace('  wait', '  version: 1.0.0\n  wait') }),
      '--out',
      out,
      '--strict',
    );
    expect([status, stderr.match(/^error: /gm)?.length, filesIn(out)]).toEqual([1, 4, {}]);
  });

  test.each([
    [`${HELM}  values: [a]`, /:4: helm.values: must be a map/],
    [
      `${HELM}targetCustomizations:\n- clusterSelector: ""`,
      /:5: targetCustomizations\[0\].clusterSelector: must be a map/,
    ],
    [`${HELM}imageScans:\n- image: nginx`, /imageScans\[0\].tagName: is required/],
    [`${HELM}  releaseName: ${'x'.repeat(54)}`, /helm.releaseName: .*53/],
    [`${HELM}  timeoutSeconds: "300"`, /:4: helm.timeoutSeconds: .*\n.*remove the quotes/],
    [HELM.replace('chart: ', 'chart:\u00a0'), /type an ordinary space/],
    [HELM.replaceAll('  ', '\t'), /indent with spaces/],
    [`\`\`\`yaml\n${HELM}\`\`\`\n`, /remove the lines of backticks/],
    [`${HELM}namespaceLabels: {team: ｗｅｂ}`, /:4: namespaceLabels.team: must be at most 63 letters/],
    [`${HELM}namespaceLabels: {team: web.}`, /:4: namespaceLabels.team: .*inner dashes, dots/],
    ['helm: [', /fleet.yaml:\d/],
    ['- a', /fleet.yaml:1: must be a map/],
  ])('%j is refused', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  test('keeps values as they were typed, and an empty one as null', async () => {
    const { clusters } = await read(`${HELM}  values:\n    title: "Café\u00a0Zürich"\n    none:\n`);
    expect(clusters.a.values('shop')).toEqual({ title: 'Café\u00a0Zürich', none: null });
  });

  test('warns of a tag among the values that loses a digit', async () => {
    expect((await read(`${HELM}  values: {tag: 1.10}`)).warnings).toContain(
      'helm.values.tag: is read as the number 1.1',
    );
  });

  test('cannot set what only TypeScript has', async () => {
    const { clusters, warnings } = await read(`${HELM}root: /\npath: /\nflux: {helmRelease: {suspend: true}}`);
    expect(warnings.match(/unknown field/g)).toHaveLength(3);
    expect(releaseOf(clusters.a).suspend).toBeUndefined();
  });
});

describe('.fleetignore', () => {
  const PATHS = ['a', 'b1', 'tests/c', 'deep/tests/d', 'deep/a', '.hidden/e', '.f'];
  const left = async (text: string, at = '') => {
    const manifests = PATHS.map((path) => [`shop/${path}.yaml`, configMap(path.replaceAll('/', '-'))]);
    const { clusters, warnings } = await synthFolder({
      'shop/fleet.yaml': '',
      [`shop/${at}.fleetignore`]: text,
      ...Object.fromEntries(manifests),
    });
    return [namesOf(clusters.a).sort().join(' '), warnings];
  };
  const ALL = 'a b1 deep-a deep-tests-d tests-c';

  test.each([
    ['# a.yaml\n\n', ALL],
    ['tests/*', 'a b1 deep-a'],
    ['tests', 'a b1 deep-a'],
    ['a.yaml  \r\nb?.yaml\r\n', 'deep-tests-d tests-c'],
    ['\ufeff[a-c].*', 'b1 deep-tests-d'],
  ])('%j leaves %s', async (text, names) => {
    expect(await left(text)).toEqual([names, '']);
  });

  test('applies to its folder and below', async () => {
    expect(await left('a.yaml\ntests/*', 'deep/')).toEqual(['a b1 tests-c', '']);
  });

  test.each([
    ['tests/', 'write "tests/*"'],
    ['/a.yaml', 'write "a.yaml"'],
    ['deep/a.yaml', 'write "a.yaml"'],
    ['**/a.yaml', 'write "a.yaml"'],
    ['!a.yaml', 'remove it'],
  ])('%s matches nothing, and warns', async (line, fix) => {
    const [names, warnings] = await left(`\n${line}`);
    expect(names).toBe(ALL);
    expect(warnings).toContain(`.fleetignore:2: "${line}" has no effect`);
    expect(warnings).toContain(fix);
  });
});
