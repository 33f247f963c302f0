import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { editorSchema } from '../support/editor-schema';
import { furyctl } from '../support/furyctl';

const check = { furyctl: editorSchema('furyctl'), kurator: editorSchema('kurator') };

test.each([
  ['furyctl', 'storageSize', '/spec/distribution/modules/logging/minio storageSizes'],
  ['kurator', 'secretName', '/spec/plugin/backup/storage secretNames'],
] as const)('the schema of %s takes a good file, and marks a misspelt key deep inside', (name, key, problem) => {
  const text = readFileSync(join(__dirname, 'fixtures', `${name}.yaml`), 'utf8');
  expect(parseYamlValues(text, name).flatMap(check[name])).toEqual([]);
  expect(parseYamlValues(text.replace(key, `${key}s`), name).flatMap(check[name])).toContain(problem);
});

test('a furyctl.yaml may hold what its reader adds to the props', () => {
  const modules = {
    logging: { type: '{env://LOGS}' },
    monitoring: { type: undefined, prometheus: {} },
    policy: { type: 'kyverno', kyverno: { installDefaultPolicies: true, validationFailureAction: 'audit' } },
    dr: { type: 'on-premises', velero: { retentionTime: '720h' } },
  };
  const file = furyctl({ common: { provider: { type: 'none' } }, modules });
  delete file.spec.distribution.modules.monitoring.type;
  expect(check.furyctl(file)).toEqual([]);
  expect(check.furyctl(furyctl({ modules: { logging: { type: 'lokki' } } })).join()).toContain('opensearch');
});

test('a default is told in words, and never offered as a value to insert', () => {
  const text = readFileSync(join(__dirname, '../../schemas/furyctl.schema.json'), 'utf8');
  expect(JSON.parse(text).definitions.TempoConfig.properties.retentionTime.description).toMatch(/Default: "720h"\.$/);
  expect(text).not.toContain('"default": "- ');
});
