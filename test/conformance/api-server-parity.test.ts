// verify's verdicts on single objects, held to a real API server's server-side apply.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { formatPath } from '../../lib/base/diagnostics';
import { valueAt } from '../../lib/base/json';
import { withValue } from '../../lib/base/with-value';
import { parseObjects } from '../../lib/engines/parse-objects';
import { apiOf, definedApi, describeObject, groupOf, isCrd } from '../../lib/kernel/kubernetes';
import schemas from '../../lib/review/api/kubernetes-schemas.json';
import { isKubernetesGroup, isServed, LIFETIMES } from '../../lib/review/api/lifecycle';
import { objectionsTo } from '../../lib/review/checks/api-server';
import { walk } from '../../lib/review/objects';
import { synthFile } from '../support/furyctl';
import { API_SERVER, ApiServer, dataPath, needs, realCrd, renderAvailable } from './support';

const MUTATIONS = Number(process.env.FLOTILLA_TEST_MUTATIONS ?? 1500);
/** The server's words for a fault of shape, which verify promises to find. Its other objections are rules in Go or CEL. */
const OF_SHAPE =
  /typed patch object|strict decoding|cannot unmarshal|must be of type|quantities must match|illegal base64/;

const MUTATORS: Record<string, (object: any, path: (string | number)[], value: any) => any> = {
  misspell: (object, path, value) =>
    typeof path.at(-1) === 'string' &&
    withValue(withValue(object, path, undefined), [...path.slice(0, -1), `${path.at(-1)}x`], value),
  'to a number': (object, path) => withValue(object, path, 7),
  'to a fraction': (object, path) => withValue(object, path, 1.5),
  'to a boolean': (object, path) => withValue(object, path, true),
  'to a word': (object, path) => withValue(object, path, 'Some word'),
  'to null': (object, path) => withValue(object, path, null),
  'to a list': (object, path, value) => withValue(object, path, [value]),
  'to a map': (object, path, value) => withValue(object, path, { some: value }),
  remove: (object, path) => typeof path.at(-1) === 'string' && withValue(object, path, undefined),
  repeat: (object, path, value) =>
    typeof path.at(-1) === 'number' &&
    withValue(object, path.slice(0, -1), [...(valueAt(object, ...path.slice(0, -1)) as any), value]),
};

/** What the vendor's furyctl files give, charts rendered where they are at hand, and the manifests of real Fleet repositories. */
async function corpus(): Promise<any[]> {
  const objects: any[] = [];
  for (const name of readdirSync(dataPath('corpus/kfd')).filter((one) => /^e2e-1\.35|^derived/.test(one))) {
    const cluster = await synthFile(dataPath('corpus/kfd', name, 'furyctl.yaml'), { env: {} });
    objects.push(...(await renderAvailable(cluster)).objects.map(({ object }) => object));
  }
  for (const path of readdirSync(dataPath('corpus/fleet'), { recursive: true, encoding: 'utf8' }).sort()) {
    if (!/\/bundle\/.*\.ya?ml$/.test(path) || /overlays|patch|kustomiz/.test(path)) continue;
    const text = readFileSync(join(dataPath('corpus/fleet'), path), 'utf8');
    if (!/\{\{|\$\{/.test(text)) objects.push(...parseObjects(text, path));
  }
  const distinct = new Map(objects.map((object) => [`${apiOf(object)} ${object.metadata.name}`, object]));
  return [...distinct.values()].map((object) => JSON.parse(JSON.stringify(object)));
}

needs({ data: true, programs: [...API_SERVER, 'helm', 'kustomize'] }).describe('verify and an API server', () => {
  const server = new ApiServer();
  const crds = new Map<string, any>();
  let minor = 0;
  let objects: any[] = [];
  const ours = (object: any) =>
    objectionsTo(object, minor, crds.get(apiOf(object))).filter(({ severity }) => severity === 'error');
  const theirs = (object: any) =>
    server.apply(withValue(object, ['metadata', 'namespace'], 'default'), { dryRun: true });

  beforeAll(async () => {
    const [all] = await Promise.all([corpus(), server.start()]);
    minor = Number.parseInt((await server.read('/version')).minor, 10);
    for (const api of new Set(all.filter((object) => !isKubernetesGroup(groupOf(object))).map(apiOf))) {
      const crd = all.find((one) => isCrd(one) && definedApi(one) === api) ?? (await realCrd(api));
      if (crd && !(await server.apply(crd))) crds.set(api, crd);
    }
    objects = all.filter((object) => !isCrd(object) && (isKubernetesGroup(groupOf(object)) || crds.has(apiOf(object))));
  });
  afterAll(() => server.stop());

  test('agree on every object of the corpus', async () => {
    const differing: string[] = [];
    for (const object of objects) {
      const [mine, real] = [ours(object), await theirs(object)];
      if (mine.length > 0 !== (real !== undefined))
        differing.push(`${describeObject(object)}: ${real ?? JSON.stringify(mine)}`);
    }
    expect(differing).toEqual([]);
    expect([objects.length > 150, crds.size > 10]).toEqual([true, true]);
  });

  test('on seeded mutations, verify refuses nothing that the server takes, and every fault of shape', async () => {
    // By kind first, so that a rare kind is tried as often as a common one.
    const sound = objects.filter((object) => ours(object).length === 0);
    const byKind = [...new Set(sound.map(apiOf))].map((api) => sound.filter((object) => apiOf(object) === api));
    const index = fc.noBias(fc.nat());
    const draws = fc.sample(fc.tuple(index, index, index, fc.constantFrom(...Object.entries(MUTATORS))), {
      seed: 17,
      numRuns: MUTATIONS,
    });
    const pick = <T>(list: T[], number: number) => list[number % list.length]!;
    const count = { both: 0, neither: 0, serverAlone: 0 };
    const differing: string[] = [];
    for (const [kind, which, where, [name, mutate]] of draws) {
      const object = pick(pick(byKind, kind), which);
      const paths: (string | number)[][] = [];
      // The request's own address is made of the others.
      walk(
        object,
        (_, path) =>
          /^(apiVersion|kind|status.*|metadata(\.name(space)?)?)$/.test(formatPath(path)) || paths.push([...path]),
      );
      if (paths.length === 0) continue;
      const path = pick(paths, where);
      const mutated = mutate(object, path, valueAt(object, ...path));
      if (!mutated) continue;
      const [mine, real] = [ours(mutated), await theirs(mutated)];
      const title = `${object.kind} ${object.metadata.name}: ${formatPath(path)} ${name}`;
      if (mine.length > 0 && !real) differing.push(`${title}: only verify refuses it: ${mine[0]?.message}`);
      else if (mine.length === 0 && OF_SHAPE.test(real ?? ''))
        differing.push(`${title}: only the server does: ${real}`);
      else count[mine.length > 0 ? 'both' : real ? 'serverAlone' : 'neither']++;
    }
    if (process.env.FLOTILLA_TEST_MUTATIONS) console.log({ objects: objects.length, kinds: byKind.length, ...count });
    expect(differing).toEqual([]);
    expect(Math.min(count.both, count.neither)).toBeGreaterThan(MUTATIONS / 10);
  });

  const configMap = (rest: object, metadata = {}) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'a', ...metadata },
    ...rest,
  });
  const secret = (bytes: number) =>
    configMap({ kind: 'Secret', data: { key: Buffer.alloc(bytes).toString('base64') } });
  test.each([
    ['data of 1 MiB', true, configMap({ data: { key: 'x'.repeat(2 ** 20) } })],
    ['data of a byte more', false, configMap({ data: { key: 'x'.repeat(2 ** 20), more: 'x' } })],
    ['data that is larger in bytes than in characters', false, configMap({ data: { key: 'é'.repeat(600_000) } })],
    ['a Secret of 1 MiB', true, secret(2 ** 20)],
    ['a Secret of a byte more', false, secret(2 ** 20 + 1)],
    ['annotations of 256 KiB', true, configMap({}, { annotations: { a: 'x'.repeat(2 ** 18 - 1) } })],
    ['annotations of a byte more', false, configMap({}, { annotations: { a: 'x'.repeat(2 ** 18) } })],
    ['a name in capitals', false, configMap({}, { name: 'Settings' })],
    ['a label with a plus sign', false, configMap({}, { labels: { version: '1.0+abc' } })],
  ])('agree on %s', async (_, passes, object) => {
    expect([ours(object).length === 0, (await theirs(object)) === undefined]).toEqual([passes, passes]);
  });

  test.each([
    [1_400_000, true],
    [1_600_000, false],
  ])('agree on a custom resource of %d bytes, which only etcd refuses', async (bytes, passes) => {
    const spec = { groups: [{ name: 'a', rules: [{ record: 'a', expr: 'x'.repeat(bytes) }] }] };
    const rule = {
      apiVersion: 'monitoring.coreos.com/v1',
      kind: 'PrometheusRule',
      metadata: { name: `r${bytes}` },
      spec,
    };
    expect([ours(rule).length === 0, (await server.apply(rule)) === undefined]).toEqual([passes, passes]);
  });

  test('agree on which built-in APIs this version serves', async () => {
    const groups = (await server.read('/apis')).groups.filter(
      ({ name }) => !name.includes('.') || isKubernetesGroup(name),
    );
    const served: string[] = [];
    for (const apiVersion of ['v1', ...groups.flatMap(({ versions }) => versions.map((one) => one.groupVersion))]) {
      const { resources } = await server.read(apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`);
      served.push(...resources.filter(({ name }) => !name.includes('/')).map(({ kind }) => `${apiVersion}/${kind}`));
    }
    const known = LIFETIMES.filter(
      (one) => isServed(one, minor) && !['Scale', 'Eviction', 'TokenRequest'].includes(one.kind),
    );
    expect(known.map(({ apiVersion, kind }) => `${apiVersion}/${kind}`).sort()).toEqual(served.sort());
  });

  test("the lists with unique keys, and the base64 fields, are those of the server's OpenAPI document", async () => {
    const factsOf = (field: any) => [
      ['map', 'set'].includes(field['x-kubernetes-list-type']) && (field['x-kubernetes-list-map-keys'] ?? []),
      (field.additionalProperties ?? field).format === 'byte',
    ];
    const [mine, real] = [{}, {}];
    for (const [name, { properties = {} }] of Object.entries<any>((await server.read('/openapi/v2')).definitions)) {
      const short = name
        .split('.')
        .slice(-3)
        .map((part) => part[0]!.toUpperCase() + part.slice(1))
        .join('');
      const own = schemas.definitions[short]?.properties ?? {};
      for (const key of /Status$|Uncounted/.test(short) ? [] : Object.keys(properties).filter((one) => one in own)) {
        [mine[`${short}.${key}`], real[`${short}.${key}`]] = [factsOf(own[key]), factsOf(properties[key])];
      }
    }
    expect(mine).toEqual(real);
    expect(mine['CoreV1Container.env']).toEqual([['name'], false]);
  });
});
