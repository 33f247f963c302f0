import { readdirSync, readFileSync } from 'node:fs';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { editorSchema } from '../support/editor-schema';
import { dataPath, needs } from './support';

function documentsIn(corpus: string, file: RegExp): [path: string, document: any][] {
  return readdirSync(dataPath('corpus', corpus), { recursive: true, encoding: 'utf8' })
    .filter((path) => file.test(path))
    .flatMap((path) =>
      parseYamlValues(readFileSync(dataPath('corpus', corpus, path), 'utf8'), path, { duplicateKeys: 'allowed' }).map(
        (document): [string, any] => [path, document],
      ),
    );
}

function marked(schema: string, documents: [string, any][]): Record<string, string[]> {
  const check = editorSchema(schema);
  expect(documents.length).toBeGreaterThan(10);
  return Object.fromEntries(
    documents.map(([path, document]) => [path, check(document)]).filter(([, found]) => found!.length > 0),
  );
}

needs({ data: true }).describe('an editor marks nothing in the good real files', () => {
  test('of furyctl', () => {
    expect(
      marked(
        'furyctl',
        ['kfd', 'kfd-kinds'].flatMap((corpus) => documentsIn(corpus, /furyctl\.yaml$/)),
      ),
    ).toEqual({});
  });

  test('of Kurator', () => {
    const documents = documentsIn('kurator', /\.yaml$/).filter(([, { kind }]) =>
      ['Fleet', 'AttachedCluster'].includes(kind),
    );
    const found = Object.keys(marked('kurator', documents));
    expect(found.filter((path) => !path.startsWith('bad-'))).toEqual([]);
    expect(found).toContain('bad-misplaced-grafana.yaml');
  });
});
