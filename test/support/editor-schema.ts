import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { ROOT } from './installed';

/** Says where a document breaks a published schema. Ajv refuses a keyword or format that is not standard. */
export function editorSchema(name: string): (document: unknown) => string[] {
  const schema = JSON.parse(readFileSync(join(ROOT, 'schemas', `${name}.schema.json`), 'utf8'));
  const validate = new Ajv({ allErrors: true, strictTypes: false, code: { optimize: false } }).compile(schema);
  return (document) =>
    validate(document)
      ? []
      : validate.errors!.map(({ instancePath, params }) => `${instancePath} ${Object.values(params)}`);
}
