import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn } from '../../support/folders';
import { asFromProps } from '../../support/furyctl';
import { folderWithPackage, succeeded } from '../../support/installed';
import { flotilla } from '../../support/output';
import { dataPath, needs } from '../support';

const SECRET = /^\s*(?:password|secretAccessKey|bindPW|clientSecret|\w+_SECRET|SIGNING_KEY): "?([^"\n]{12,}?)"?$/gm;

needs({ data: true, programs: ['kustomize'] }).describe("flotilla init --from, on the vendor's own files", () => {
  const { folder, shell } = folderWithPackage();
  const names = readdirSync(dataPath('corpus/kfd'), { withFileTypes: true }).filter((entry) => entry.isDirectory());

  test.each(names.map(({ name }) => name))('%s compiles, holds no secret and gives the same tree', async (name) => {
    const file = dataPath('corpus/kfd', name, 'furyctl.yaml');
    const project = join(folder, name);
    succeeded(await flotilla('init', project, '--from', file));
    const program = readFileSync(join(project, 'clusters.ts'), 'utf8');
    for (const [, secret] of readFileSync(file, 'utf8').matchAll(SECRET)) expect(program).not.toContain(secret);

    const variables = [...program.matchAll(/secretEnv\('(\w+)'\)/g)].map(([, variable]) => [variable, 'another-value']);
    succeeded(shell(project, 'flotilla synth', Object.fromEntries(variables)));
    succeeded(await flotilla('synth', file, '--out', join(project, 'expected')));
    expect(filesIn(join(project, 'dist'))).toEqual(asFromProps(filesIn(join(project, 'expected'))));
  });
});
