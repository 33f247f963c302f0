import { type Event, parseEvents, YAMLException } from 'js-yaml';
import { YAML_LIMITS } from './limits';
import { TOO_DEEP, type YamlProblem } from './values';

type Cause = readonly [pattern: RegExp, cause: string, fix: string];

const QUOTE = 'put the value in quotes';
const ALIGN = 'line it up with its neighbours, and put a value that holds ": " in quotes';

/** What the faulty line itself shows, which says more than the parser does. */
const LINE_CAUSES: readonly Cause[] = [
  [/^```/, "Markdown's code fence was pasted with it", 'remove the lines of backticks'],
  [/^(<{7}|={7}|>{7})/, "git's conflict markers are still in it", 'resolve the conflict'],
  [/[:-] +\{(?:\w+:\/\/|\{)/, 'a value that starts with "{" is read as a map', QUOTE],
  [/\u00a0/, 'a no-break space stands where YAML needs a space', 'type an ordinary space'],
  [/^ *\t/, 'a tab is used for indentation', 'indent with spaces'],
  [/[:-] +[@`%,]/, 'an unquoted value starts with a reserved character', QUOTE],
];

/** Our words for the parser's reason, which is never shown, since it may quote a secret. They change no verdict. */
const CAUSES: readonly Cause[] = [
  [
    /escape|hexadecimal|code point/,
    'a backslash in double quotes starts no known escape',
    'use single quotes, or double the backslash',
  ],
  [/^deficient/, 'too many lines inside quotes or brackets are not indented', 'indent them'],
  [/^bad indentation/, 'the indentation is wrong, or a map starts in the middle of a value', ALIGN],
  [
    /^unexpected end|comma|whitespace/,
    'a quote, bracket, colon, comma or space is missing',
    'add it, or correct the indentation',
  ],
  [
    /multiline key|after a mapping key/,
    'a key has no colon, or runs over several lines',
    'add the missing ": ", or correct the indentation',
  ],
  [/printable|JSON character/, 'it holds a control character', 'remove it, or write it as an escape in double quotes'],
  [/\btag\b/, 'a value that starts with "!" is read as a tag', QUOTE],
];

const UNEXPECTED: Cause = [/./, 'something unexpected stands here', `correct the indentation, or ${QUOTE}`];

/** How much text may be parsed again for lines that `indentFrom` mends. */
const MOST_REPARSED = 256 * 2 ** 20;

const INDENT = ' '.repeat(40);

export interface Syntax {
  /** What the events' offsets refer to. It has the same lines as the text that was given. */
  readonly text: string;
  /** None if the text is not well-formed. */
  readonly events: Event[];
}

function eventsOf(text: string): Event[] | YAMLException {
  try {
    // Besides the collections, the parser counts the document and a scalar.
    return parseEvents(text, { maxDepth: YAML_LIMITS.nesting + 2 });
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/** Parses a text into events, whose scalars are all text. */
export function parseSyntax(given: string, problems: YamlProblem[]): Syntax {
  let [text, outcome] = [given, eventsOf(given)];
  for (let reparsed = 0; !Array.isArray(outcome); reparsed += text.length) {
    const offset = offsetOf(outcome, text);
    const isAtEnd = offset === text.trimEnd().length || /^\n(---|\.\.\.)\s/.test(text.slice(offset - 1, offset + 4));
    const indented = isAtEnd || reparsed > MOST_REPARSED ? undefined : indentContinuation(text, offset);
    const next: Event[] | YAMLException = indented === undefined ? outcome : eventsOf(indented);
    if (!Array.isArray(next) && offsetOf(next, indented ?? text) <= offset + INDENT.length) {
      problems.push(describe(next.reason, text, offset, isAtEnd));
      return { text, events: [] };
    }
    [text, outcome] = [indented ?? text, next];
  }
  return { text, events: outcome };
}

function offsetOf({ mark }: YAMLException, text: string): number {
  return Math.min(mark?.position ?? 0, text.trimEnd().length);
}

/** Absent unless the fault is at the start of a line inside quotes or brackets. */
function indentContinuation(text: string, offset: number): string | undefined {
  const start = text.lastIndexOf('\n', offset) + 1;
  // The parser got past the lines before, so alone they fail only if something in them is still open.
  const continues = text.slice(start, offset).trim() === '' && !Array.isArray(eventsOf(text.slice(0, start)));
  return continues ? indentFrom(text, start) : undefined;
}

/**
 * Go's parsers let quoted text and brackets continue at any indentation, and published CRDs rely on that. Spaces mean
 * nothing there, so this indents each line up to the first on which they may close.
 */
function indentFrom(text: string, offset: number): string {
  const rest = text.slice(offset);
  const end = rest.search(/['"\]}]|\n(?:---|\.\.\.)\s|$/);
  return text.slice(0, offset) + `\n${rest.slice(0, end)}`.replaceAll('\n', `\n${INDENT}`).slice(1) + rest.slice(end);
}

function describe(given: string, text: string, offset: number, isAtEnd: boolean): YamlProblem {
  const reason = isAtEnd && given.startsWith('deficient') ? 'unexpected end' : given;
  if (reason.startsWith('nesting')) return { severity: 'error', offset, message: TOO_DEEP };
  const start = text.lastIndexOf('\n', offset - 1) + 1;
  // A line that lacks its colon is noticed on the next one.
  for (const from of [start, text.lastIndexOf('\n', start - 2) + 1]) {
    const line = text.slice(from).split('\n', 1)[0] ?? '';
    const shown = LINE_CAUSES.find(([pattern]) => pattern.test(line));
    if (shown) return problemAt(from, shown);
  }
  return problemAt(offset, CAUSES.find(([pattern]) => pattern.test(reason)) ?? UNEXPECTED);
}

function problemAt(offset: number, [, cause, fix]: Cause): YamlProblem {
  return { severity: 'error', offset, message: `is not valid YAML: ${cause}`, fix };
}
