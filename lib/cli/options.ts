import type { Command } from 'commander';

/** For an option that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Adds the flags that choose clusters. */
export function withClusterOptions(command: Command, what = 'only'): Command {
  return command
    .option('--cluster <name>', `${what} this cluster (repeatable)`, repeatable)
    .option('--selector <labels>', `${what} the clusters with these labels, as in env=prod,region!=eu`);
}
