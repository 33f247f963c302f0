import type { Command } from 'commander';
import { counted } from '../review/diff/show';
import type { Verification, VerifyOptions } from '../review/verify';
import { conclude, EXIT, type Exit } from './exit';
import { repeatable } from './options';

interface Options extends Omit<VerifyOptions, 'clusters'> {
  readonly cluster?: readonly string[];
  readonly strict?: boolean;
}

export function verifyCommand(program: Command, exit: Exit): void {
  program
    .command('verify')
    .description('render every release of a tree with helm, and check that the whole would install')
    .argument('[dist]', "the tree, or one cluster's folder of it", 'dist')
    .option('--charts <folder>', 'take charts from here, as <name>-<version>/ or <name>-<version>.tgz')
    .option('--offline', 'pull no chart')
    .option('--cluster <name>', 'check only this cluster (repeatable)', repeatable)
    .option('--cache <folder>', 'keep pulled charts and renders here for the next run')
    .option('--kubernetes-version <version>', 'render for this version where a cluster declares none')
    .option('--strict', 'make warnings errors')
    .action(async (dist: string, { cluster, strict, ...options }: Options) => {
      const { verifyTree } = require('../review/verify') as typeof import('../review/verify');
      const result = await verifyTree(dist, { ...options, clusters: cluster });
      const diagnostics = result.diagnostics.map((one) => (strict ? { ...one, severity: 'error' as const } : one));
      const status = conclude(diagnostics);
      console.log(summaryOf({ ...result, diagnostics }));
      // Unchecked is not good: a pipeline must not pass because a repository was down.
      exit(result.unchecked > 0 ? EXIT.failed : status);
    });
}

function summaryOf({ clusters, releases, unchecked, diagnostics }: Verification): string {
  const found = (severity: string): string =>
    counted(diagnostics.filter((one) => one.severity === severity).length, severity);
  return `${counted(clusters, 'cluster')}, ${counted(releases, 'release')}: ${found('error')}, ${found('warning')}, ${unchecked} unchecked`;
}
