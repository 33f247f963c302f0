import type { Command } from 'commander';
import { counted } from '../review/diff/show';
import type { Verification } from '../review/verify';
import { type ReviewFlags, reviewing, withReviewOptions } from './chart-options';
import { conclude, EXIT, type Exit } from './exit';

export function verifyCommand(program: Command, exit: Exit): void {
  withReviewOptions(program.command('verify'))
    .description('render every release of a tree with helm, and check that the whole would install')
    .option('--strict', 'make warnings errors')
    .action(async (dist: string, { strict, ...flags }: ReviewFlags & { readonly strict?: boolean }) => {
      const { verifyTree } = require('../review/verify') as typeof import('../review/verify');
      const result = await reviewing(flags, (options) => verifyTree(dist, options));
      const diagnostics = result.diagnostics.map((one) =>
        strict && one.severity === 'warning' ? { ...one, severity: 'error' as const } : one,
      );
      const status = conclude(diagnostics);
      console.log(summaryOf({ ...result, diagnostics }));
      // An unchecked release is a failure: a pipeline must not pass because a repository was down.
      exit(result.unchecked > 0 ? EXIT.failed : status);
    });
}

function summaryOf({ clusters, releases, unchecked, diagnostics }: Verification): string {
  const found = (severity: string): string =>
    counted(diagnostics.filter((one) => one.severity === severity).length, severity);
  return `${counted(clusters, 'cluster')}, ${counted(releases, 'release')}: ${found('error')}, ${found('warning')}, ${unchecked} unchecked`;
}
