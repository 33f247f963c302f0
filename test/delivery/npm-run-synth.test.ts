import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, folderWith } from '../support/folders';
import { ROOT, runIn } from '../support/installed';

test("this repository's npm run synth leaves dist/ alone after a bad value", () => {
  const clone = folderWith();
  for (const path of ['package.json', 'tsconfig.json', 'cdk8s.yaml', 'lib', 'imports', 'dist']) {
    cpSync(join(ROOT, path), join(clone, path), { recursive: true });
  }
  symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
  const main = readFileSync(join(ROOT, 'main.ts'), 'utf8');
  writeFileSync(join(clone, 'main.ts'), main.replace(/retentionTime: '\w+'/, "retentionTime: 'a while'"));
  expect(runIn(clone, 'npm', ['run', 'synth'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^error: .*retentionTime/m),
  });
  expect(filesIn(join(clone, 'dist'))).toEqual(filesIn(join(ROOT, 'dist')));
});
