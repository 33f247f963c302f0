import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../../support/folders';
import { ACCOUNT, asFromProps } from '../../support/furyctl';
import { folderWithPackage, succeeded } from '../../support/installed';
import { flotilla } from '../../support/output';
import { needs } from '../support';
import { corpusFiles, SECRET } from './corpus-files';

needs({ data: true, programs: ['kustomize'] }).describe("flotilla init --from, on the vendor's own files", () => {
  const { folder, shell } = folderWithPackage();
  const account = ['--aws-account', ACCOUNT];

  test.each(corpusFiles())('%s compiles, holds no secret and gives the same tree', async (name, file) => {
    const project = join(folder, name);
    succeeded(await flotilla('init', project, '--from', file, ...account));
    const program = readFileSync(join(project, 'clusters.ts'), 'utf8');
    for (const [, secret] of readFileSync(file, 'utf8').matchAll(SECRET)) expect(program).not.toContain(secret);

    const variables = [...program.matchAll(/secretEnv\('(\w+)'\)/g)].map(([, variable]) => [variable, 'another-value']);
    succeeded(shell(project, 'flotilla synth', Object.fromEntries(variables)));
    succeeded(await flotilla('synth', file, ...account, '--out', join(project, 'expected')));
    expect(filesIn(join(project, 'dist'))).toEqual(asFromProps(filesIn(join(project, 'expected'))));
  });
});
