import { type Command, Option } from 'commander';
import { type Diagnostic, isError, Reporter } from '../base/diagnostics';
import { refuseMalformedUsers } from '../secrets/seal-checks';
import type { Workspace } from '../secrets/workspace';
import { conclude, type Exit } from './exit';
import { withClusterOptions } from './options';

interface Options {
  readonly cluster?: readonly string[];
  readonly selector?: string;
  readonly sealed?: string;
  readonly format?: 'text' | 'json';
  readonly force?: boolean;
}

/** Gives what to print. */
type Work = (workspace: Workspace, options: Options, report: Reporter) => string | Promise<string>;

export function secretsCommand(program: Command, exit: Exit): void {
  const secrets = program.command('secrets').description('list, generate and seal the Secrets that a tree needs');
  const add = (name: string, description: string, work: Work): Command =>
    withClusterOptions(secrets.command(name))
      .description(description)
      .argument('[dist]', 'the tree', 'dist')
      .option('--sealed <folder>', 'the folder of sealed Secrets, beside the tree (default: sealed)')
      .action(async (dist: string, options: Options) => {
        const { readWorkspace } = require('../secrets/workspace') as typeof import('../secrets/workspace');
        const diagnostics: Diagnostic[] = [];
        const report = new Reporter((diagnostic) => diagnostics.push(diagnostic));
        const workspace = readWorkspace({ ...options, dist, clusters: options.cluster }, report);
        // A file that cannot be read may be the very Secret that would be made anew.
        if (!diagnostics.some(isError)) console.log(await work(workspace, options, report));
        exit(conclude(diagnostics));
      });

  add('list', 'say what each cluster needs, and where it comes from', (workspace, { format }, report) => {
    const { formatList, listSecrets } = require('../secrets/list') as typeof import('../secrets/list');
    refuseMalformedUsers(workspace, report);
    const found = listSecrets(workspace);
    return format === 'json' ? JSON.stringify(found, undefined, 2) : formatList(found);
  }).addOption(new Option('--format <form>', 'how to print it').choices(['text', 'json']).default('text'));

  add('generate', 'make the missing Secrets that can be random', async (workspace, _options, report) => {
    const { generateSecrets } = require('../secrets/generate') as typeof import('../secrets/generate');
    const { passwordNote } = require('../secrets/generate-users') as typeof import('../secrets/generate-users');
    refuseMalformedUsers(workspace, report);
    const paths = await generateSecrets(workspace, report);
    return summary('generated', paths) + passwordNote(paths);
  });

  add('seal', 'encrypt Secrets with sops, into files that are safe to commit', async (workspace, { force }, report) => {
    const { sealSecrets } = require('../secrets/seal') as typeof import('../secrets/seal');
    const paths = await sealSecrets(workspace, force ?? false, report);
    return summary('sealed', paths) + (paths.length > 0 ? '\nRun flotilla synth to put them into the tree.' : '');
  }).option('--force', 'replace a sealed file that cannot be compared, or that is newer');
}

function summary(done: string, paths: readonly string[]): string {
  return paths.map((path) => `${done} ${path}`).join('\n') || `Nothing was ${done}.`;
}
