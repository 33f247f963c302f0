import { readFileSync } from 'node:fs';
import { PROPS_SCHEMAS } from '../../../lib/kernel/validation';
import { saved, synthFile } from '../../support/furyctl';
import { dataPath, needs } from '../support';
import { outputs, wrongEffects } from './effects';
import { documentedFields, rowOf } from './field-tables';
import { SETTINGS, samplesFor, settingsFor, withLeaf } from './settings';
import { leavesOf, nameOf, upstreamValidator } from './upstream-schema';

/** Where our verdict on a file is not that of upstream's schema, and why. */
const DIFFERENCES: Record<string, RegExp> = {
  'kubeconfig is never read': /^we accept \S+\.kubeconfig /,
  'a toleration follows the rules of Kubernetes': /^we accept \S+\.tolerations\[\]\.(key|effect|value) absent$/,
  'a block of another auth type is ignored': /^we accept \S+\.auth\.provider\.type = (none|basicAuth)$/,
  'a missing secret is listed as required': /^we accept \S+\.pomerium(\.secrets)? absent$/,
  'older files lack these': /^we accept \S+\.((monitoring|tracing)\.type|customOutputs\.ingressHaproxy) absent$/,
  'these have a default': /^we accept \S+\.(ingress\.nginx|secret\.ca|auth\.overrides\.ingresses\.\w+\.\w+) absent$/,
  'the 1.30 schema leaves this map open': /^we accept \S+\.auth\.overrides\.ingresses with an unknown field$/,
  'a mask size may be a number': /^we accept \S+\.maskSize mistyped$/,
  'basic auth cannot be enforced on an unknown class': /^we refuse \S+\.ingresses\.\S+\.ingressClass set$/,
  'kustomize refuses to create an object twice': /^we refuse \S+\.behavior (= create|absent)$/,
  'kustomize refuses a patch that names no object': /^we refuse \S+\.patches\[\]\.target absent$/,
};

needs({ data: true, programs: ['kustomize'] }).describe("upstream's schemas", () => {
  const outputOf = outputs();

  const leaves = new Map([...leavesOf('v1.30.1'), ...leavesOf('v1.35.1')].map((leaf) => [nameOf(leaf.path), leaf]));
  const rows = documentedFields();

  test('the walk finds the published leaves', () => {
    const published = readFileSync(dataPath('upstream/schemas/kfd-v1.30.1/leaf-paths.txt'), 'utf8').trim().split('\n');
    expect(
      leavesOf('v1.30.1')
        .map((leaf) => nameOf(leaf.path))
        .sort(),
    ).toEqual(published.sort());
    expect(leavesOf('v1.35.1')).toHaveLength(399);
  });

  test('the migration page names every leaf, and nothing else', () => {
    const names = [...leaves.keys()];
    expect(names.filter((name) => !rowOf(rows, name))).toEqual([]);
    expect(rows.filter(({ pattern }) => !names.some((name) => pattern.test(name))).map(({ name }) => name)).toEqual([]);
  });

  test('every leaf changes the output, unless that page says that it has no effect', async () => {
    expect(await wrongEffects([...leaves.values()], rows, settingsFor, outputOf)).toEqual([]);
  });

  test('the tree is the same with every secret unset, as --check needs', async () => {
    const secret = (at: (string | number)[]) =>
      PROPS_SCHEMAS.isSecret(PROPS_SCHEMAS.named('ClusterChartProps'), at.slice(2));
    const unset = (value: any, at: (string | number)[]): any => {
      if (typeof value === 'string') return secret(at) ? '{env://UNSET}' : value;
      if (Array.isArray(value)) return value.map((item, index) => unset(item, [...at, index]));
      return typeof value === 'object'
        ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unset(item, [...at, key])]))
        : value;
    };
    for (const file of SETTINGS) {
      const [given, without] = [saved(file), saved(unset(file, []))];
      await expect(synthFile(without, { env: {} })).rejects.toThrow('UNSET is not set');
      const [real, checked] = [await synthFile(given), await synthFile(without, { env: {}, withoutSecrets: true })];
      expect(checked.files).toEqual(real.files);
      expect(real.warnings.map(({ message }) => message)).toEqual(
        expect.arrayContaining(checked.warnings.map(({ message }) => message)),
      );
    }
  });

  test('we accept what it accepts and refuse what it refuses, but for the named differences', async () => {
    const upstream = upstreamValidator('v1.35.1');
    const differences: string[] = [];
    const verdicts = { accepted: 0, refused: 0 };
    const compare = async (what: string, file: any) => {
      const theirs = upstream(JSON.parse(JSON.stringify(file)));
      verdicts[theirs ? 'accepted' : 'refused']++;
      if (theirs !== ((await outputOf(file)) !== undefined))
        differences.push(`we ${theirs ? 'refuse' : 'accept'} ${what}`);
    };
    for (const [index, file] of SETTINGS.entries()) await compare(`setting ${index}`, file);
    const parents = new Set<string>();
    for (const { path: leaf, schema } of leavesOf('v1.35.1')) {
      const name = nameOf(leaf);
      const [file] = settingsFor(leaf);
      const samples = samplesFor(name, schema);
      for (const value of schema.enum ?? samples.slice(0, 1)) {
        await compare(`${name} ${schema.enum ? `= ${value}` : 'set'}`, withLeaf(file, leaf, value));
      }
      await compare(`${name} absent`, withLeaf(file, leaf, undefined));
      await compare(`${name} null`, withLeaf(file, leaf, null));
      await compare(`${name} mistyped`, withLeaf(file, leaf, typeof samples[0] === 'string' ? 7 : 'text'));
      if (schema.enum) await compare(`${name} misspelt`, withLeaf(file, leaf, 'other'));
      for (let end = 0; end < leaf.length; end++) {
        const parent = leaf.slice(0, end);
        if (parents.has(nameOf(parent)) || leaf[end] === '[]' || leaf[end] === '*') continue;
        parents.add(nameOf(parent));
        await compare(`${nameOf(parent)} with an unknown field`, withLeaf(file, [...parent, 'unknown'], {}));
        if (end > 0 && parent.at(-1) !== '[]')
          await compare(`${nameOf(parent)} absent`, withLeaf(file, parent, undefined));
      }
    }
    const named = Object.entries(DIFFERENCES);
    expect(differences.filter((one) => !named.some(([, pattern]) => pattern.test(one)))).toEqual([]);
    expect(named.filter(([, pattern]) => !differences.some((one) => pattern.test(one)))).toEqual([]);
    expect(Math.min(verdicts.accepted, verdicts.refused)).toBeGreaterThan(500);
  });
});
