import { type Command, Option } from 'commander';
import { shellCommand } from '../base/shell';
import type { InitOptions, NewProject } from '../init/init';
import { ENGINE_NAMES } from '../kernel/inventory';
import { conclude, type Exit } from './exit';
import { awsAccountOption, repeatable } from './options';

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
    .addOption(new Option('--delivery <engine>', "the program's GitOps engine").choices(ENGINE_NAMES))
    .option('--git-url <url>', "the repository's URL; Argo CD needs this or --oci-url")
    .option('--oci-url <url>', 'the artifact that the tree is pushed to')
    .addOption(awsAccountOption())
    .action(async (dir: string, options: InitOptions) => {
      const { initProject } = require('../init/init') as typeof import('../init/init');
      const project = await initProject(dir, options);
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
