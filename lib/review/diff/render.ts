import type { TreeDiff } from './model';
import { type Summary, summarize } from './summary';

export const DIFF_FORMATS = ['terminal', 'markdown', 'json'] as const;
export type DiffFormat = (typeof DIFF_FORMATS)[number];

/** A screenful, and what a pull-request comment of 65,536 characters holds with room to spare. */
const LINES = { terminal: 40, markdown: 120 };

const NOT_RENDERED = 'Not rendered, so the gate has seen only their values';

export function renderDiff(diff: TreeDiff, format: DiffFormat, all: boolean): string {
  if (format === 'json') return JSON.stringify(diff, undefined, 2);
  const summary = summarize(diff, all ? Number.POSITIVE_INFINITY : LINES[format]);
  return (format === 'terminal' ? terminalLines(summary) : markdownLines(summary)).join('\n');
}

function terminalLines({ headline, changes, omitted, destructive, unrendered }: Summary): string[] {
  return [
    ...changes,
    ...(omitted ? [omitted] : []),
    ...destructive.flatMap(({ clusters, text, consequence, cleanUp, option }) => [
      '',
      `DESTRUCTIVE${option ? '' : ' (acknowledged)'}: ${clusters}: ${text}`,
      `  ${consequence}`,
      ...cleanUp.map((step) => `    ${step}`),
      ...(option ? [`  to go ahead: ${option}`] : []),
    ]),
    ...(unrendered.length > 0 ? ['', `${NOT_RENDERED}:`, ...unrendered.map((line) => `  ${line}`)] : []),
    ...(changes.length + destructive.length + unrendered.length > 0 ? [''] : []),
    headline,
  ].map(printable);
}

/** All that comes from a tree goes into code blocks, where Markdown, HTML and mentions mean nothing. */
function markdownLines({ headline, changes, omitted, destructive, unrendered }: Summary): string[] {
  const gate = destructive.flatMap(({ clusters, text, consequence, cleanUp, option }) => [
    '',
    option ? '**Destructive, not acknowledged**' : '**Destructive, acknowledged**',
    ...codeBlock([
      `${clusters}: ${text}`,
      consequence,
      ...cleanUp.map((step) => `  ${step}`),
      ...(option ? [`to go ahead: ${option}`] : []),
    ]),
  ]);
  const lines = [...changes, ...(omitted ? [omitted] : [])];
  const blind = unrendered.length > 0 ? ['', `**${NOT_RENDERED}**`, ...codeBlock(unrendered)] : [];
  return [`### ${headline}`, ...gate, ...blind, ...(lines.length > 0 ? codeBlock(lines) : [])];
}

function codeBlock(lines: readonly string[]): string[] {
  const longest = lines.flatMap((line) => line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return ['', `${fence}text`, ...lines.map(printable), fence];
}

/** Spells out line breaks, escape sequences and the marks that turn text around. */
function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
