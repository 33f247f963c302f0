import { type Command, Option } from 'commander';
import type { FleetAppProps } from '../delivery/fleet-app-props';
import { ENGINE_NAMES } from '../kernel/inventory';
import type { Exit } from './exit';
import { awsAccountOption, repeatable, withClusterOptions } from './options';

interface SynthOptions extends Omit<FleetAppProps, 'outdir' | 'clusters'> {
  readonly out?: string;
  readonly cluster?: readonly string[];
  readonly allowRemote?: boolean;
  readonly awsAccount?: string;
}

export function synthCommand(program: Command, exit: Exit): void {
  withClusterOptions(program.command('synth'), 'leave the others as they are, and build only')
    .description('write a tree per cluster, from files or, with no path, from the app of cdk8s.yaml')
    .argument('[path...]', 'furyctl, Kurator and Rancher Fleet files, or folders to search for them')
    .option('--out <folder>', 'the output folder (default: dist)')
    .addOption(new Option('--delivery <engine>', 'the GitOps engine (default: flux)').choices(ENGINE_NAMES))
    .option('--check', 'write nothing, and fail if the tree is stale')
    .option('--base <ref>', 'with --check: pass a wave, which leaves the other clusters as they were at the git ref')
    .option('--strict', 'make warnings errors')
    .option('--git-path <path>', 'where the output folder is in the repository, if not where git has it')
    .option('--git-url <url>', "the repository's URL, unless flux bootstrap has made a source for it")
    .option('--git-branch <branch>', 'the branch of --git-url that clusters follow (default: main)')
    .option('--oci-url <url>', 'deliver through this artifact in place of git, as oci://host/path:tag')
    .option('--source-name <name>', 'the Flux source that holds the tree (default: flux-system)')
    .option('--source-secret <name>', 'the Secret with the login for --git-url or --oci-url')
    .option('--argo-cd-namespace <name>', 'the namespace that Argo CD runs in (default: argocd)')
    .option('--argo-cd-central', 'one Argo CD delivers to every cluster, and knows each under its name')
    .option('--sealed <folder>', 'the folder of sealed Secrets, beside the tree (default: sealed)')
    .option('--image-registry <prefix>', 'pull every image from this mirror')
    .option('--chart-repository <url>', 'take every chart from this repository')
    .option('--hub <name>', "the cluster that gets a fleet's hub parts (default: hub)")
    .option('--drive-from-hub', "put the members' releases and manifests into the hub's tree")
    .option('--kurator-release-names', 'name Helm releases as Kurator does, to take a running install over')
    .option('--public <name>', 'a variable, file or key whose content may be committed (repeatable)', repeatable)
    .option('--allow-remote', 'fetch the {http://} and {https://} references of a furyctl.yaml')
    .addOption(awsAccountOption())
    .action(
      async (paths: string[], { out, cluster, allowRemote, awsAccount, ...flags }: SynthOptions, command: Command) => {
        if (allowRemote && paths.length === 0)
          command.error('error: --allow-remote is for a furyctl.yaml, so name one');
        if (awsAccount && paths.length === 0) command.error('error: --aws-account is for a furyctl.yaml, so name one');
        if (flags.base !== undefined && !flags.check) command.error('error: --base is for --check');
        const props = { ...flags, outdir: out, clusters: cluster };
        if (paths.length > 0) {
          const { synthFiles } = require('./synth-files') as typeof import('./synth-files');
          exit(await synthFiles(paths, props, { allowRemote, awsAccount }));
        } else {
          const { synthApp } = require('./synth-app') as typeof import('./synth-app');
          exit(synthApp(props));
        }
      },
    );
}
