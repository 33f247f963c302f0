// The samples and the init tests run programs through `runIn`, so their verdict must not depend on where they run.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/folders';
import { ROOT, runIn, succeeded } from '../support/installed';

afterEach(() => jest.restoreAllMocks());

test.each(['CI', 'GITHUB_ACTIONS', 'FORCE_COLOR'])(
  "with %s set, a user's jest writes its first snapshot and prints plain text",
  (name) => {
    jest.replaceProperty(process, 'env', { ...process.env, [name]: 'true' });
    const folder = folderWith({
      'package.json': '{"jest":{"transform":{}}}',
      'one.test.js': "test('one', () => expect(1).toMatchSnapshot());",
    });
    const ran = runIn(folder, join(ROOT, 'node_modules/.bin/jest'), []);
    succeeded(ran);
    expect(ran.stderr).toContain('Snapshots:   1 written, 1 total');
    expect(readdirSync(join(folder, '__snapshots__'))).toEqual(['one.test.js.snap']);
  },
);
