import { Composer, type CST, type Document, type ErrorCode, type LineCounter, Parser, type YAMLError } from 'yaml';
import { lexemesOf } from './lexemes';
import { YAML_LIMITS } from './limits';
import { TOO_DEEP, type YamlProblem } from './values';

const QUOTE = 'put the value in quotes';
const ALIGN = 'line it up with its neighbours, and put a value that holds ": " in quotes';

// The library's own messages quote the text, which may be a secret.
const CAUSES: Partial<Record<ErrorCode, readonly [cause: string, fix: string]>> = {
  BAD_DQ_ESCAPE: ['a backslash in double quotes starts no known escape', 'use single quotes, or double the backslash'],
  BAD_INDENT: ['the indentation is wrong, or a bracket is not closed', 'line it up, or close the bracket'],
  BAD_SCALAR_START: ['an unquoted value starts with a reserved character', QUOTE],
  BLOCK_AS_IMPLICIT_KEY: ['a map starts in the middle of a value', ALIGN],
  BLOCK_IN_FLOW: ['an indented block stands inside brackets', 'close the bracket'],
  MISSING_CHAR: ['a quote, bracket, colon, comma or space is missing', 'add it, or correct the indentation'],
  MULTILINE_IMPLICIT_KEY: ['a key runs over several lines', 'add the missing ": ", or correct the indentation'],
  TAB_AS_INDENT: ['a tab is used for indentation', 'indent with spaces'],
};

const UNEXPECTED = ['something unexpected stands here', `correct the indentation, or ${QUOTE}`];

/** What the faulty line itself shows, which says more than the parser's code. */
const LINE_CAUSES: readonly (readonly [pattern: RegExp, cause: string, fix: string])[] = [
  [/^```/, "Markdown's code fence was pasted with it", 'remove the lines of backticks'],
  [/^(<{7}|={7}|>{7})/, "git's conflict markers are still in it", 'resolve the conflict'],
  [/[:-] +\{(?:\w+:\/\/|\{)/, 'a value that starts with "{" is read as a map', QUOTE],
  [/\u00a0/, 'a no-break space stands where YAML needs a space', 'type an ordinary space'],
];

/** Syntax trees whose scalars are all text, or nothing when the text is not well-formed. */
export function parseSyntax(text: string, lines: LineCounter, problems: YamlProblem[]): Document.Parsed[] {
  const parser = new Parser(lines.addNewLine);
  const tokens: CST.Token[] = [];
  lines.addNewLine(0);
  for (const lexeme of lexemesOf(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length > YAML_LIMITS.nesting + 2) {
      problems.push({ severity: 'error', offset: parser.offset, message: TOO_DEEP });
      return [];
    }
  }
  tokens.push(...parser.end());
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, merge: false, resolveKnownTags: false });
  const documents = [...composer.compose(tokens, true)];
  // Later errors in a document are mostly caused by the first.
  const errors = documents.flatMap((document) => document.errors.slice(0, 1));
  problems.push(...errors.map((error) => describe(error, text)));
  return errors.length > 0 ? [] : documents;
}

function describe({ code, pos: [offset] }: YAMLError, text: string): YamlProblem {
  const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0] ?? '';
  const [, ...seen] = LINE_CAUSES.find(([pattern]) => pattern.test(line)) ?? [];
  const [cause, fix] = seen.length > 0 ? seen : (CAUSES[code] ?? UNEXPECTED);
  return { severity: 'error', offset, message: `is not valid YAML: ${cause}`, fix };
}
