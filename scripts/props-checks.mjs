import { readFileSync } from 'node:fs';
import { _, Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';

const SCHEMA = 'lib/props.schema.json';

/**
 * A yes-or-no check for each props interface and outline, so that good props need neither Ajv nor its compiler at run time.
 * The file is built, not committed.
 */
export const propsChecks = {
  name: 'props-checks',
  inputs: () => [SCHEMA],
  run() {
    const text = readFileSync(SCHEMA, 'utf8');
    const { definitions } = JSON.parse(text);
    const formats = Object.fromEntries([...text.matchAll(/"format": "(.*)"/g)].map(([, name]) => [name, () => true]));
    const ajv = new Ajv({
      strict: false,
      strictNumbers: true,
      messages: false,
      inlineRefs: false,
      formats,
      code: { source: true, formats: _`formats` },
    });
    ajv.addSchema({ definitions }, 'props');
    const names = Object.keys(definitions).filter((name) => /^\w+(Props|Outline)$/.test(name));
    const code = standalone(ajv, Object.fromEntries(names.map((name) => [name, `props#/definitions/${name}`])))
      // Only the verdict is used, and the rest is most of the text.
      .replace(/\{instancePath:[^{}]*,schemaPath:"[^"]*",keyword:"[^"]*",params:\{[^{}]*\}\}/g, '0')
      .replace(/,\s*\{instancePath[^{}]*rootData\}\)/g, ')')
      .replace(/"description":"(?:[^"\\]|\\.)*"/g, '"description":""');
    const file = `// @ts-nocheck
export function propsChecks(formats: object): Record<string, ((value: unknown) => boolean) | undefined> {
const exports = {};
${code.replace('"use strict";', '')}
return exports;
}
`;
    return { files: { 'lib/kernel/props-checks.ts': file } };
  },
};
