import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Diagnostic, isError, Reporter } from '../base/diagnostics';
import { showProgress } from '../delivery/progress';
import type { Allowance } from '../review/diff/diff';
import type { TreeDiff } from '../review/diff/model';
import { DIFF_FORMATS, type DiffFormat, renderDiff } from '../review/diff/render';
import type { Renderer, RendererOptions } from '../review/renderer';
import { withChartOptions } from './chart-options';
import { conclude, EXIT, type Exit } from './exit';

interface DiffOptions extends Pick<RendererOptions, 'charts' | 'offline'> {
  readonly cache?: string;
  readonly render: boolean;
  readonly strict?: boolean;
  readonly base?: string;
  readonly allowDestroy?: readonly Allowance[];
  readonly format: DiffFormat;
  readonly all?: boolean;
}

export function diffCommand(program: Command, exit: Exit): void {
  withChartOptions(program.command('diff'))
    .description('show what changes between two trees, and stop at what destroys data')
    .usage('<old> <new> | --base <git ref> [dist]')
    .argument('[folders...]')
    .option('--base <ref>', 'compare the tree on disk with the tree where this branch left the ref')
    .option('--allow-destroy <cluster/unit>', 'acknowledge a destructive change; * is any name (repeatable)', allowance)
    .addOption(new Option('--format <format>', 'how to print it').choices(DIFF_FORMATS).default('terminal'))
    .option('--all', 'leave no change out, however long the list')
    .option('--no-render', 'compare releases by their values alone')
    .addOption(new Option('--strict', 'fail if a release that changed cannot be rendered').conflicts('render'))
    .action(async (folders: readonly string[], options: DiffOptions, command: Command) => {
      const { base, allowDestroy = [], format, all = false, render, strict, charts, offline, cache } = options;
      if (base === undefined ? folders.length !== 2 : folders.length > 1) {
        command.error('error: name an old and a new folder, or give --base and at most one');
      }
      const { comparedTrees } =
        require('../review/diff/compared-trees') as typeof import('../review/diff/compared-trees');
      const { diffTrees } = require('../review/diff/diff') as typeof import('../review/diff/diff');
      const { withRenderer } = require('../review/renderer') as typeof import('../review/renderer');
      const diagnostics: Diagnostic[] = [];
      const report = new Reporter((one) => diagnostics.push(one));
      const [before, after] = comparedTrees(folders, base, report);
      const progress = showProgress(process.stderr);
      const onProgress = (done: number, total: number): void => progress.update(done, total, 'clusters');
      const compare = (renderer?: Renderer): Promise<TreeDiff> =>
        diffTrees(before, after, report, { allowances: allowDestroy, renderer, onProgress }).finally(progress.clear);
      const diff = await (render ? withRenderer({ charts, offline, cache, forDisplay: true }, compare) : compare());
      if (!diagnostics.some(isError)) console.log(renderDiff(diff, format, all));
      if (strict && diff.unrendered.length > 0) {
        const releases = [...new Set(diff.unrendered.map(({ release }) => release))].join(', ');
        report.error(
          `--strict: not rendered: ${releases}`,
          'install helm and kustomize, and make each chart available',
        );
      }
      exit(conclude(diagnostics) || (diff.destructive.every(({ allowed }) => allowed) ? EXIT.done : EXIT.destructive));
    });
}

function allowance(text: string, earlier: readonly Allowance[] = []): Allowance[] {
  const [, cluster, unit] = /^([^/]+)\/([^/]+)$/.exec(text) ?? [];
  if (!cluster || !unit) throw new InvalidArgumentError('Write it as CLUSTER/UNIT, or CLUSTER/* for a whole cluster.');
  return [...earlier, { cluster, unit }];
}
