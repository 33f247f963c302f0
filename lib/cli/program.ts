import { Command, CommanderError } from 'commander';
import { ConfigError } from '../base/diagnostics';
import { ownPackage } from '../init/own-package';
import { diffCommand } from './diff';
import { conclude, EXIT, type Exit } from './exit';
import { explainCommand } from './explain';
import { graphCommand } from './graph';
import { imagesCommand } from './images';
import { initCommand } from './init';
import { lockCommand } from './lock';
import { outdatedCommand } from './outdated';
import { renderCommand } from './render';
import { secretsCommand } from './secrets';
import { synthCommand } from './synth';
import { verifyCommand } from './verify';

/** Each loads what does its work only when it runs, which keeps the start of every other short. */
const COMMANDS: readonly ((program: Command, exit: Exit) => void)[] = [
  initCommand,
  synthCommand,
  diffCommand,
  explainCommand,
  renderCommand,
  verifyCommand,
  imagesCommand,
  lockCommand,
  outdatedCommand,
  secretsCommand,
  graphCommand,
];

/** Every command, with its arguments and options. */
export function commandLine(exit: Exit): Command {
  const program = new Command('flotilla')
    .description('Turns cluster configuration into a GitOps tree per cluster.')
    .version(ownPackage().version)
    .showHelpAfterError('(add --help for the options)')
    .exitOverride();
  for (const addCommand of COMMANDS) addCommand(program, exit);
  return program;
}

/** Runs the command line, and gives its exit status. */
export async function run(args: readonly string[]): Promise<number> {
  let status: number = EXIT.done;
  const program = commandLine((given) => {
    status = given;
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badUsage;
    if (error instanceof ConfigError) return conclude(error.diagnostics);
    return conclude([{ severity: 'error', message: error instanceof Error ? error.message : String(error) }]);
  }
}
