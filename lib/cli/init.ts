import type { Command } from 'commander';
import { shellCommand } from '../base/shell';
import type { NewProject } from '../init/init';
import { conclude, type Exit } from './exit';
import { repeatable } from './options';

export function initCommand(program: Command, exit: Exit): void {
  program
    .command('init')
    .description('make a GitOps repository: a program, a snapshot test and a CI workflow')
    .argument('[dir]', 'where; no file is overwritten', '.')
    .option('--from <furyctl.yaml>', 'write the clusters of this file as TypeScript')
    .option(
      '--public <name>',
      'with --from, a variable or file whose content may be committed (repeatable)',
      repeatable,
    )
    .action(async (dir: string, options: { readonly from?: string; readonly public?: readonly string[] }) => {
      const { initProject } = require('../init/init') as typeof import('../init/init');
      const project = await initProject(dir, options.from, options.public);
      exit(conclude(project.diagnostics));
      console.log(summaryOf(project, dir));
    });
}

function summaryOf({ written, missing, variables }: NewProject, dir: string): string {
  const list = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [[heading, ...lines].join('\n  ')] : [];
  const install = missing.length > 0 ? ` --save-dev ${shellCommand(...missing)}` : '';
  return [
    ...list('Wrote:', written),
    ...list(
      'The file spells out secrets. They were not copied, so keep it out of git, and set these for flotilla synth:',
      variables.map(({ name, source }) => `${name} (${source})`),
    ),
    ...list('Next:', [
      ...(dir === '.' ? [] : [shellCommand('cd', dir)]),
      `npm install${install}`,
      'npx flotilla synth',
      'npx jest',
    ]),
  ].join('\n');
}
