import type { Command } from 'commander';
import { parse } from 'shell-quote';
import { commandLine } from '../../lib/cli/program';

export function allCommands(command: Command): Command[] {
  return [command, ...command.commands.flatMap(allCommands)];
}

/** The arguments of each `flotilla` in a shell script. */
export function flotillaCalls(script: string): string[][] {
  return script
    .replaceAll('\\\n', ' ')
    .split('\n')
    .flatMap((line) => {
      const commands: string[][] = [[]];
      for (const word of parse(line, (name: string) => `$${name}`)) {
        if (typeof word === 'string') commands.at(-1)!.push(word);
        else if (word.op === 'glob') commands.at(-1)!.push(word.pattern);
        else commands.push([]);
      }
      return commands;
    })
    .map((words) => words.slice(words.findIndex((word) => !/^(npx|do|then|\w+=.*)$/.test(word))))
    .filter(([program]) => program === 'flotilla')
    .map((words) => words.slice(1));
}

/** What the command line says against some arguments, without acting on them. */
export function usageError(args: string[]): string | undefined {
  const program = commandLine(() => {});
  for (const command of allCommands(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
  }
  try {
    program.parse(args, { from: 'user' });
    return undefined;
  } catch (error: any) {
    return error.exitCode === 0 ? undefined : error.message;
  }
}
