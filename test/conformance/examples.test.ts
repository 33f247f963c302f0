import { join } from 'node:path';
import { compiledExamples, EXAMPLES } from '../support/examples';
import { folderWithPackage, succeeded } from '../support/installed';
import { flotilla } from '../support/output';
import { needs } from './support';
import { CHARTS } from './support/needs';

needs({ charts: true }).describe('on the real charts, flotilla verify is clean for', () => {
  const run = compiledExamples();
  const verify = async (tree: string) =>
    succeeded(
      await flotilla('verify', tree, '--charts', CHARTS!, '--offline', '--strict', '--kubernetes-version', '1.34'),
    );

  test.each(EXAMPLES.filter((name) => name !== 'stock-app'))('examples/%s.ts', async (name) => {
    expect(await verify(run(name).out)).toContain('0 errors, 0 warnings, 0 unchecked');
  });

  test('the project that flotilla init makes', async () => {
    const { folder, shell } = folderWithPackage();
    succeeded(shell(folder, 'flotilla init && flotilla synth'));
    expect(await verify(join(folder, 'dist'))).toMatch(/^2 clusters, .* 0 errors, 0 warnings, 0 unchecked/);
  });
});
