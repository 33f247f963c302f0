// docs/cli.md is written by hand, and held to the program here.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { EXIT } from '../../lib/cli/exit';
import { commandLine } from '../../lib/cli/program';
import { ROOT } from '../support/installed';
import { allCommands } from './commands';

/** By heading, the table rows that start with code. */
const sections = new Map(
  readFileSync(join(ROOT, 'docs/cli.md'), 'utf8')
    .split(/^## /m)
    .map((text) => [
      text.slice(0, text.indexOf('\n')).replaceAll('`', ''),
      new Map([...text.matchAll(/^\| `([^`]+)` +\|(.*)/gm)].map(([, first, rest]) => [first, rest!])),
    ]),
);

const pathOf = (command: Command): string => (command.parent ? `${pathOf(command.parent)} ` : '') + command.name();

function headingOf(command: Command): string {
  const args = command.registeredArguments.map((one) => {
    const name = one.name() + (one.variadic ? '...' : '');
    return one.required ? `<${name}>` : `[${name}]`;
  });
  return [pathOf(command), ...args].join(' ');
}

const commands = allCommands(commandLine(() => {})).filter((command) => command.commands.length === 0);

test('the page has every command with its arguments, and no other', () => {
  expect([...sections.keys()].filter((heading) => heading.startsWith('flotilla'))).toEqual(commands.map(headingOf));
});

test.each(commands.map((one) => [headingOf(one), one] as const))(
  '%s has its flags and no other',
  (heading, { options }) => {
    const rows = sections.get(heading)!;
    expect([...rows.keys()]).toEqual(options.map(({ flags }) => flags));
    for (const { flags, argChoices = [], description, defaultValue } of options) {
      const given = defaultValue ?? /\(default: (.*)\)/.exec(description)?.[1];
      for (const word of argChoices) expect(rows.get(flags)).toContain(`\`${word}\``);
      if (given) expect(rows.get(flags)).toMatch(new RegExp(`Default: \`${given}\`|\`${given}\`, the default`));
      expect([flags, rows.get(flags)!.includes('repeatable')]).toEqual([flags, description.includes('repeatable')]);
    }
  },
);

test('the page has every exit status', () => {
  expect([...sections.get('Exit status')!.keys()].map(Number)).toEqual(Object.values(EXIT));
});
