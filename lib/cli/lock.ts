import { type Command, Option } from 'commander';
import type { Flags } from '../delivery/fleet-app-props';
import type { InputOptions } from '../formats/input-format';
import { ENGINE_NAMES } from '../kernel/inventory';
import type { LockSurvey } from '../kernel/lock';
import type { LockOptions } from '../review/versions/lock';
import { withChartOptions, withProgress } from './chart-options';
import { conclude, EXIT, type Exit } from './exit';
import { awsAccountOption, repeatable } from './options';

interface LockFlags
  extends Omit<LockOptions, 'isWhole'>,
    Pick<Flags, 'delivery' | 'gitUrl' | 'ociUrl' | 'chartRepository' | 'public'> {
  readonly out?: string;
  readonly allowRemote?: boolean;
  readonly awsAccount?: string;
}

export function lockCommand(program: Command, exit: Exit): void {
  withChartOptions(program.command('lock'))
    .description(
      'pin each chart that has a range or no version, with its digest, in flotilla.lock, and fetch what Flux cannot',
    )
    .argument('[path...]', 'what synth reads; with no path, the app of cdk8s.yaml')
    .option('--update [chart...]', 'take the newest that the range allows, for these charts or for all')
    .addOption(new Option('--delivery <engine>', 'as for synth').choices(ENGINE_NAMES))
    .option('--git-url <url>', 'as for synth')
    .option('--oci-url <url>', 'as for synth')
    .option('--chart-repository <url>', 'as for synth')
    .option('--out <folder>', 'as for synth, so that the tree is not read as input')
    .option('--public <name>', 'as for synth (repeatable)', repeatable)
    .option('--allow-remote', 'as for synth')
    .addOption(awsAccountOption())
    .action(
      async (
        paths: string[],
        {
          delivery,
          gitUrl,
          ociUrl,
          chartRepository,
          out,
          allowRemote,
          awsAccount,
          public: names,
          ...options
        }: LockFlags,
      ) => {
        // Nothing is written, so no secret is needed. Warnings about version ranges are hidden, since this command
        // resolves them.
        const survey = await surveyOf(
          paths,
          { delivery, gitUrl, ociUrl, chartRepository, public: names, outdir: out, check: true, strict: false },
          { allowRemote, awsAccount },
        );
        if (!survey) return exit(EXIT.failed);
        const { writeLock } = require('../review/versions/lock') as typeof import('../review/versions/lock');
        const { changes, diagnostics } = await withProgress('charts', (onProgress) =>
          writeLock(survey, { ...options, isWhole: paths.length === 0, onProgress }),
        );
        exit(conclude(diagnostics));
        if (diagnostics.length > 0) return;
        if (changes.length > 0) console.log([...changes, `Wrote ${survey.file}. Now run flotilla synth.`].join('\n'));
        else
          console.log(
            survey.charts.length + survey.downloads.length > 0
              ? `${survey.file} is up to date.`
              : 'Every chart has one version.',
          );
      },
    );
}

/** Builds every cluster and writes none. Absent after an error, which has been printed. */
async function surveyOf(paths: readonly string[], flags: Flags, input: InputOptions): Promise<LockSurvey | undefined> {
  let survey: LockSurvey | undefined;
  if (paths.length === 0) {
    const { synthApp } = require('./synth-app') as typeof import('./synth-app');
    synthApp({ ...flags, survey: true }, (receipt) => {
      survey = JSON.parse(receipt);
    });
    return survey;
  }
  const { synthFiles } = require('./synth-files') as typeof import('./synth-files');
  const status = await synthFiles(paths, flags, input, (app) => {
    app.lock.isSurvey = true;
    const errors = app.tryOut();
    survey = app.lock.survey;
    return errors;
  });
  return status === EXIT.done ? survey : undefined;
}
