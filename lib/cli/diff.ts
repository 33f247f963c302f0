import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Diagnostic, isError, Reporter } from '../base/diagnostics';
import type { Allowance } from '../review/diff/diff';
import { DIFF_FORMATS, type DiffFormat, renderDiff } from '../review/diff/render';
import { conclude, EXIT, type Exit } from './exit';

interface DiffOptions {
  readonly base?: string;
  readonly allowDestroy?: readonly Allowance[];
  readonly format: DiffFormat;
  readonly all?: boolean;
}

export function diffCommand(program: Command, exit: Exit): void {
  program
    .command('diff')
    .description('show what changes between two trees, and stop at what destroys data')
    .usage('<old> <new> | --base <git ref> [dist]')
    .argument('[folders...]')
    .option('--base <ref>', 'compare the tree on disk with the tree where this branch left the ref')
    .option('--allow-destroy <cluster/unit>', 'acknowledge a destructive change; * is any name (repeatable)', allowance)
    .addOption(new Option('--format <format>', 'how to print it').choices(DIFF_FORMATS).default('terminal'))
    .option('--all', 'leave no change out, however long the list')
    .action((folders: readonly string[], options: DiffOptions, command: Command) => {
      const { base, allowDestroy = [], format, all = false } = options;
      if (base === undefined ? folders.length !== 2 : folders.length > 1) {
        command.error('error: name an old and a new folder, or give --base and at most one');
      }
      const { comparedTrees } =
        require('../review/diff/compared-trees') as typeof import('../review/diff/compared-trees');
      const { diffTrees } = require('../review/diff/diff') as typeof import('../review/diff/diff');
      const diagnostics: Diagnostic[] = [];
      const report = new Reporter((one) => diagnostics.push(one));
      const [before, after] = comparedTrees(folders, base, report);
      const diff = diffTrees(before, after, allowDestroy, report);
      if (!diagnostics.some(isError)) console.log(renderDiff(diff, format, all));
      exit(conclude(diagnostics) || (diff.destructive.every(({ allowed }) => allowed) ? EXIT.done : EXIT.destructive));
    });
}

function allowance(text: string, earlier: readonly Allowance[] = []): Allowance[] {
  const [, cluster, unit] = /^([^/]+)\/([^/]+)$/.exec(text) ?? [];
  if (!cluster || !unit) throw new InvalidArgumentError('Write it as CLUSTER/UNIT, or CLUSTER/* for a whole cluster.');
  return [...earlier, { cluster, unit }];
}
