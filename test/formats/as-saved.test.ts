// Each format's file, saved in the ways that people and their editors do.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, folderWith } from '../support/folders';
import { flotilla } from '../support/output';

const fixture = (name: string) => readFileSync(join(__dirname, 'fixtures', name), 'utf8');

interface Format {
  file: string;
  text: string;
  /** Files that are read with it. */
  others?: Record<string, string>;
  /** The same content, written with an anchor and a merge key. */
  merged: [RegExp, string];
  takesBareVersion?: boolean;
}

const FORMATS: Format[] = [
  {
    file: 'furyctl.yaml',
    text: fixture('furyctl.yaml'),
    merged: [/minio:(\n +)storageSize: 30Gi([\s\S]*)storageSize: 30Gi/, 'minio: &store$1storageSize: 30Gi$2<<: *store'],
  },
  {
    file: 'kurator.yaml',
    text: fixture('kurator.yaml'),
    merged: [
      /- (name: east\n +kind: AttachedCluster\n +- )(name: west\n +)kind: AttachedCluster/,
      '- &member\n      $1<<: *member\n      name: west',
    ],
  },
  {
    file: 'shop/fleet.yaml',
    text: fixture('fleet.yaml'),
    takesBareVersion: true,
    others: {
      'clusters.yaml':
        'apiVersion: fleet.cattle.io/v1alpha1\nkind: Cluster\nmetadata: { name: east, namespace: fleet-default, labels: { env: prod } }\nspec: {}\n',
    },
    merged: [/web:(\n +replicas: 2\n +worker:\n +)replicas: 2/, 'web: &size$1<<: *size'],
  },
];

async function synth({ file, others }: Format, content: string | Uint8Array) {
  const folder = folderWith({ ...others, [file]: content });
  const paths = others ? [folder, ...Object.keys(others).map((name) => join(folder, name))] : [join(folder, file)];
  const out = folderWith();
  const { status, stderr } = await flotilla('synth', ...paths, '--out', join(out, 'dist'));
  return { status, said: stderr.replace(/^advisory:.*\n( {2}fix:.*\n)?/gm, ''), tree: filesIn(out) };
}

describe.each(FORMATS)('$file', (format) => {
  const { text } = format;
  let clean: Awaited<ReturnType<typeof synth>>;

  beforeAll(async () => {
    clean = await synth(format, text);
  });

  test('the clean file loads in silence', () => {
    expect(clean).toMatchObject({ status: 0, said: '' });
    expect(JSON.stringify(clean.tree)).toContain('Grüße');
  });

  test.each([
    ['a byte-order mark', `\uFEFF${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['tabs in comments', text.replace(/# (\w+) /, '#\t$1\t').replace('\n', '\t# a\tnote\n')],
    ['a leading ---', `---\n${text}`],
    ['empty documents around it', `# A title\n---\n${text}---\n# The end\n...\n`],
    ['no final newline', text.trimEnd()],
    ['an unquoted date', text.replace('"2025-03-01"', '2025-03-01')],
    ['an anchor and a merge key', text.replace(...format.merged)],
  ])('with %s it gives the same tree', async (_, saved) => {
    expect(saved).not.toBe(text);
    expect(await synth(format, saved)).toEqual(clean);
  });

  test('an unquoted 1.10 is never read as 1.1', async () => {
    const withVersion = (version: string) => synth(format, text.replace(/version: ".*"/, `version: ${version}`));
    const refused = { status: 1, said: expect.stringContaining('put the value in quotes'), tree: {} };
    expect(await withVersion('1.10')).toEqual(
      format.takesBareVersion
        ? { tree: (await withVersion('"1.10"')).tree, status: 0, said: expect.stringContaining('the range 1.10,') }
        : refused,
    );
  });

  const bomb = Array.from({ length: 20 }, (_, i) => `x${i + 1}: &x${i + 1} [${`*x${i}, `.repeat(9)}]`).join('\n');

  test.each([
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le'), 'is not UTF-8'],
    ['Latin-1', Buffer.from(text, 'latin1'), 'is not UTF-8'],
    ['tabs for indentation', text.replace(/^ {2}/m, '\t'), 'indent with spaces'],
    ['too many bytes', `${text}#${'x'.repeat(2 ** 24)}`, 'larger than 16 MiB'],
    ['too many levels', `${text}x: ${'['.repeat(200)}${']'.repeat(200)}`, 'more than 100 levels'],
    ['too many aliases', `${text}x0: &x0 x\n${bomb}`, 'expand to more than 200000'],
  ])('with %s it is refused, and the cause is named', async (_, saved, cause) => {
    expect(await synth(format, saved)).toEqual({ status: 1, said: expect.stringContaining(cause), tree: {} });
  });
});

test('an unquoted {env://X} gets a hint to quote it', async () => {
  for (const value of ['{env://DOMAIN}', '{env://STAGE}.example.com']) {
    const { status, said } = await synth(FORMATS[0]!, FORMATS[0]!.text.replace('ops.example.com', value));
    expect([status, said]).toEqual([1, expect.stringMatching(/furyctl.yaml:14: .*\n {2}fix: put .* in quotes\n$/)]);
  }
});

test("an unquoted no is false in Kurator's file, as kubectl reads it, and text in furyctl's", async () => {
  const [furyctl, kurator] = FORMATS as [Format, Format];
  expect(await synth(kurator, kurator.text.replace('CRDs: false', 'CRDs: no'))).toEqual(
    await synth(kurator, kurator.text),
  );
  const { tree } = await synth(furyctl, furyctl.text.replace('pool: infra', 'pool: no'));
  expect(Object.values(tree).join('')).toContain('pool: "no"');
});

describe('beside a document that is read', () => {
  const [furyctl, kurator] = FORMATS as [Format, Format];
  const withFleetAs = (kind: string) => `${furyctl.text}---\n${kurator.text.replace('kind: Fleet', `kind: ${kind}`)}`;

  test.each(['FLEET', 'Fleet.', 'Flete', 'Ｆｌｅｅｔ'])(
    'the kind %s is an error, or its plugins would leave the tree',
    async (kind) => {
      const { status, said, tree } = await synth(furyctl, withFleetAs(kind));
      expect([status, tree]).toEqual([1, {}]);
      expect(said).toMatch(/^error: .*kind: .*\n {2}fix: did you mean "Fleet"\?$/m);
    },
  );

  test.each([
    ['Secret', 'is not read; the kinds'],
    ['GitRepository', 'is not read; the kinds'],
    ['Cluster', 'is not read with this apiVersion\n'],
  ])('the kind %s is a warning', async (kind, words) => {
    expect(await synth(furyctl, withFleetAs(kind))).toMatchObject({ status: 0, said: expect.stringContaining(words) });
  });
});

test('files with no cluster get advice for files', async () => {
  const kurator = FORMATS[1]!;
  const { status, said } = await synth(kurator, kurator.text.split('---')[1]!);
  expect([status, said.match(/^error: .*\n.*/gm)]).toEqual([1, [expect.stringContaining('name a furyctl.yaml')]]);
});

test('free text is kept as it is typed', async () => {
  const kurator = FORMATS[1]!;
  const decomposed = 'Grüße'.normalize('NFD');
  const { tree } = await synth(
    kurator,
    kurator.text.replace('"2025-03-01"', '01.03.2025').replace('Grüße', decomposed),
  );
  expect(Object.values(tree).join('')).toMatch(new RegExp(`note: "?${decomposed}"?\\n +since: "?01\\.03\\.2025`));
});

test('a date in another order is refused with the form that is wanted', async () => {
  const furyctl = FORMATS[0]!;
  const { status, said } = await synth(furyctl, furyctl.text.replace('2025-03-01', '01/03/2025'));
  expect([status, said]).toEqual([1, expect.stringMatching(/furyctl.yaml:22: .*YYYY-MM-DD/)]);
});
