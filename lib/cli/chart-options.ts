import type { Command } from 'commander';
import { showProgress } from '../delivery/progress';
import type { ReviewOptions } from '../review/each-cluster';
import { withClusterOptions } from './options';

/** What the command line gives a command that renders a tree. */
export interface ReviewFlags extends Omit<ReviewOptions, 'clusters'> {
  readonly cluster?: readonly string[];
}

/** Adds the flags of every command that needs charts. */
export function withChartOptions(command: Command): Command {
  return command
    .option('--charts <folder>', 'take charts from here, as <name>-<version>/ or <name>-<version>.tgz')
    .option('--offline', 'pull no chart')
    .option('--cache <folder>', 'keep pulled charts and renders here for the next run');
}

/** Adds the argument and the flags of a command that renders a tree. */
export function withReviewOptions(command: Command): Command {
  return withClusterOptions(withChartOptions(command))
    .argument('[dist]', "the tree, or one cluster's folder of it", 'dist')
    .option('--base <ref>', 'only the clusters whose files have changed since this branch left the git ref')
    .option('--kubernetes-version <version>', 'use this version in place of the one that each cluster declares');
}

/** Runs a review, with a count of its releases on the terminal meanwhile. `clear` makes room for other output. */
export function reviewing<T>(
  { cluster, ...flags }: ReviewFlags,
  review: (options: ReviewOptions, clear: () => void) => Promise<T>,
): Promise<T> {
  return withProgress('releases', (onProgress, clear) => review({ ...flags, clusters: cluster, onProgress }, clear));
}

export async function withProgress<T>(
  noun: string,
  work: (onProgress: (done: number, total: number) => void, clear: () => void) => Promise<T>,
): Promise<T> {
  const progress = showProgress(process.stderr);
  let redraw = (): void => {};
  const onProgress = (done: number, total: number): void => {
    redraw = () => progress.update(done, total, noun);
    redraw();
  };
  // A pull, or the checks after the last render, may take minutes with nothing to count.
  const clock = setInterval(() => redraw(), 1000).unref();
  try {
    return await work(onProgress, progress.clear);
  } finally {
    clearInterval(clock);
    progress.clear();
  }
}
