import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { Reporter } from '../../lib/base/diagnostics';
import { settle } from '../../lib/base/json';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { toYaml, toYamlDocuments } from '../../lib/base/yaml/writer';
import { configMapData, hashedName, readGeneratorData } from '../../lib/patches/generators';
import { changeImage, mapImages } from '../../lib/patches/images';
import { applyJsonPatch } from '../../lib/patches/json-patch';
import { strategicMerge } from '../../lib/patches/strategic-merge';
import { targetMatcher } from '../../lib/patches/target';
import { needs } from './support';

const folder = mkdtempSync(join(tmpdir(), 'flotilla-'));
afterAll(() => rmSync(folder, { recursive: true }));

function kustomize(objects: any[], kustomization: object): Map<string, any> {
  writeFileSync(join(folder, 'objects.yaml'), toYamlDocuments(objects));
  writeFileSync(join(folder, 'kustomization.yaml'), toYaml({ resources: ['objects.yaml'], ...kustomization }));
  const output = execFileSync('kustomize', ['build', folder], { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8 });
  return new Map(parseYamlValues(output, 'output').map((object: any) => [object.metadata.name, object]));
}

const some = (model: Record<string, fc.Arbitrary<any>>, ...requiredKeys: string[]) =>
  fc.record(model, { requiredKeys, noNullPrototype: true });
const word = fc.constantFrom('a', 'b', 'c', 'd');
const directive = fc.constantFrom('replace', 'delete', 'merge');

/** Objects, or patches for them: the same shapes with nulls and directives strewn in. */
function shapes(isPatch: boolean) {
  const or = (usual: fc.Arbitrary<any>, inPatch: fc.Arbitrary<any>) =>
    isPatch ? fc.oneof({ weight: 5, arbitrary: usual }, { weight: 1, arbitrary: inPatch }) : usual;
  const nullable = (value: fc.Arbitrary<any>) => or(value, fc.constant(null));
  const plainMap = fc.dictionary(word, nullable(word), { minKeys: 1, noNullPrototype: true });
  const map = nullable(
    or(
      plainMap,
      fc.tuple(plainMap, directive).map(([rest, $patch]) => ({ ...rest, $patch })),
    ),
  );
  const keyed = (key: string, id: fc.Arbitrary<any>, fields: object, fixed = {}) => {
    const item = or(
      some({ [key]: id, ...fields }, key),
      id.map((value) => ({ [key]: value, $patch: 'delete' })),
    );
    const items = fc.uniqueArray(
      item.map((one) => ({ ...one, ...fixed })),
      { selector: (one) => one[key], maxLength: 3 },
    );
    return nullable(
      or(
        items,
        fc
          .tuple(items, directive)
          .map(([rest, $patch]) => [...rest.filter((one) => !one.$patch && $patch !== 'delete'), { $patch }]),
      ),
    );
  };
  const port = fc.constantFrom(80, 443, 8080);
  const containers = keyed('name', word, {
    image: nullable(word),
    args: nullable(fc.array(word, { maxLength: 2 })),
    env: keyed('name', word, { value: nullable(word) }),
    ports: keyed('containerPort', port, { name: word }, { protocol: 'TCP' }),
    volumeMounts: keyed('mountPath', word, { name: word, readOnly: fc.boolean() }),
    resources: some({ limits: map }),
  });
  const pod = some({
    containers,
    initContainers: containers,
    nodeSelector: map,
    tolerations: nullable(fc.array(some({ key: word }), { maxLength: 2 })),
    volumes: keyed('name', word, { configMap: map }),
    imagePullSecrets: keyed('name', word, {}),
    hostAliases: keyed('ip', word, { hostnames: fc.array(word, { maxLength: 2 }) }),
    topologySpreadConstraints: keyed('topologyKey', word, { maxSkew: port }, { whenUnsatisfiable: 'ScheduleAnyway' }),
  });
  const workload = some({ replicas: nullable(port), template: some({ spec: pod }, 'spec') }, 'template');
  return {
    'apps/v1 Deployment': workload,
    'apps/v1 StatefulSet': workload,
    'batch/v1 CronJob': some({ jobTemplate: some({ spec: workload }, 'spec') }, 'jobTemplate'),
    'v1 Service': some({ selector: map, ports: keyed('port', port, { name: word }) }),
    'example.com/v1 Deployment': some({
      map,
      template: some({ spec: some({ containers: fc.array(some({ name: word })) }) }),
    }),
  } as Record<string, fc.Arbitrary<any>>;
}

needs({ programs: ['kustomize'] }).describe('our patcher gives what kustomize gives', () => {
  test.each(Object.keys(shapes(false)))('strategic merge on %s', (type) => {
    const [apiVersion, kind] = type.split(' ');
    const finalizers = fc.uniqueArray(word, { minLength: 1 });
    const drawn = fc.tuple(shapes(false)[type]!, shapes(true)[type]!, finalizers, finalizers);
    const cases = fc.sample(drawn, { seed: 4, numRuns: 120 }).map(([spec, change, own, added], index) => {
      const make = (body: any, list: string[]): any =>
        settle({ apiVersion, kind, metadata: { name: `o${index}`, finalizers: list }, spec: body });
      return { object: make(spec, own), patch: make(change, added) };
    });
    const real = kustomize(
      cases.map(({ object }) => object),
      { patches: [{ patch: toYamlDocuments(cases.map(({ patch }) => patch)) }] },
    );
    // kustomize leaves the directive of a list that the object lacks in its output, which no API server accepts.
    const sound = cases.filter(({ object }) => !JSON.stringify(real.get(object.metadata.name)).includes('$patch'));
    expect(sound.length).toBeGreaterThan(20);
    for (const { object, patch } of sound) {
      const expected = { object, patch, result: real.get(object.metadata.name) };
      expect({ object, patch, result: strategicMerge(object, patch) }).toEqual(expected);
    }
  });

  test('JSON patches, and which of them fail', () => {
    const object = (name: string): any => ({
      apiVersion: 'example.com/v1',
      kind: 'Thing',
      metadata: { name },
      spec: { list: ['a', 'b', { c: 1 }], map: { 'a/b': 1, n: 2 } },
    });
    const from = fc.constantFrom('/spec/list/0', '/spec/list/-1', '/spec/map/a~1b', '/spec/map/n');
    const rare = ['list/-', 'list/3', 'list/7', 'list/2/c', 'map/new', 'absent/x'].map((path) => `/spec/${path}`);
    const path = fc.oneof(from, fc.constantFrom(...rare));
    const op = fc.constantFrom('add', 'remove', 'replace', 'move', 'copy', 'test');
    const value = fc.constantFrom<any>('a', 2, null, { x: [1] });
    let failures = 0;
    for (const one of fc.sample(fc.record({ op, path, from, value }), { seed: 2, numRuns: 120 })) {
      const attempt = (run: () => any) => {
        try {
          return { one, result: run() };
        } catch {
          failures += 1;
          return { one, result: 'fails' };
        }
      };
      const patches = [{ target: { kind: 'Thing' }, patch: toYaml([one]) }];
      expect(attempt(() => applyJsonPatch(object('o'), [one]))).toEqual(
        attempt(() => kustomize([object('o')], { patches }).get('o')),
      );
    }
    expect(failures / 2).toBeGreaterThan(10);
    expect(failures / 2).toBeLessThan(80);
  });

  test('targets', () => {
    const labels = fc.dictionary(word, fc.constantFrom('a', 'b', '3'), { noNullPrototype: true });
    const type = fc.constantFrom(['apps/v1', 'Deployment'], ['v1', 'Service'], ['example.com/v2', 'Deployment']);
    const objects = fc
      .sample(fc.tuple(type, word, labels, labels), { seed: 3, numRuns: 40 })
      .map(([[apiVersion, kind], namespace, own, annotations], index) => {
        return { apiVersion, kind, metadata: { name: `o${index}`, namespace, labels: own, annotations }, hits: {} };
      });
    const selector = fc.constantFrom('a', '!a', 'a=b', 'a==a', 'a!=b', 'b in (a, b),c', 'c notin (a)', 'd>2', 'a, !b');
    const fields = Object.entries({
      group: fc.constantFrom('apps', 'example.*', 'app'),
      version: fc.constantFrom('v1', 'v[12]'),
      kind: fc.constantFrom('Deployment', 'Service|Deployment', '(?i)service'),
      name: fc.constantFrom('o1', 'o1.*', 'o'),
      namespace: fc.constantFrom('a', 'a|b'),
      labelSelector: selector,
      annotationSelector: selector,
    });
    const target = fc
      .subarray(fields, { minLength: 1, maxLength: 2 })
      .chain((few) => fc.record(Object.fromEntries(few)));
    const targets = fc.sample(target, { seed: 3, numRuns: 80 });
    const patches = targets.map((one, index) => ({
      target: one,
      patch: toYaml([{ op: 'add', path: `/hits/t${index}`, value: true }]),
    }));
    const real = kustomize(objects, { patches });
    for (const [index, one] of targets.entries()) {
      const hit = objects.filter(({ metadata }) => real.get(metadata.name).hits[`t${index}`]);
      expect([one, objects.filter(targetMatcher(one))]).toEqual([one, hit]);
    }
  });

  test.each([{ newName: 'r:5000/x' }, { newTag: '2' }, { digest: 'sha256:ff' }, { newTag: '2', digest: 'sha256:ff' }])(
    'images with %j',
    (fields) => {
      const images = ['h:1/a', 'h:1/a:1', 'h:1/a@sha256:00', 'h:1/a:1@sha256:00', 'h:1/ab:1', 'x/h:1/a'];
      const containers = images.map((image) => ({ image }));
      const spec = { image: 'h:1/a', deep: [{ containers }], initContainers: containers, other: containers };
      const object = { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'o' }, spec };
      const change = { name: 'h:1/a', ...fields };
      expect(mapImages(object, (image) => changeImage(image, change))).toEqual(
        kustomize([object], { images: [change] }).get('o'),
      );
    },
  );

  test('generated ConfigMaps and their names', () => {
    writeFileSync(join(folder, 'a.env'), '\uFEFF# note\r\n  A=1=2 \r\n\r\nB="q"\n');
    writeFileSync(join(folder, 'text'), 'a <b> & é\n');
    writeFileSync(join(folder, 'binary'), Buffer.from([255, 0, 1]));
    const sources = [
      {},
      { literals: ['z=a', 'B="b"', "c='d=e'", 'f=', 'g="'] },
      { envs: [join(folder, 'a.env')], files: [join(folder, 'text'), `other=${join(folder, 'binary')}`] },
    ];
    const configMapGenerator = sources.map((source, index) => ({ name: `c${index}`, ...source }));
    const real = kustomize([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'n' } }], { configMapGenerator });
    for (const { name, ...source } of configMapGenerator) {
      const data = configMapData(readGeneratorData(source, new Reporter((problem) => expect(problem).toBeUndefined())));
      const hashed = hashedName({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, ...data });
      expect(real.get(hashed)).toEqual({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: hashed }, ...data });
    }
  });
});
