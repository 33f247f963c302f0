import { type Command, Option } from 'commander';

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

export function awsAccountOption(): Option {
  return new Option('--aws-account <id>', "the account with the IAM roles of a furyctl.yaml's EKSCluster");
}
