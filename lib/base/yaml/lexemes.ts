import { CST, Lexer } from 'yaml';

/** The lexer's own signals to the parser, which stand for no text. */
const MARKERS: readonly string[] = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*(?:''[^']*)*'/sy;
const DOCUMENT_MARKER = /\n(?:---|\.\.\.)\s/;

/**
 * The lexemes of a text. Go's parsers let quoted text continue at any indentation, and published CRDs rely on that. The
 * library cuts such text off at the line's end, so we take it whole and start a new lexer behind it.
 */
export function* lexemesOf(text: string): Generator<string> {
  let lexer = new Lexer().lex(text);
  let offset = 0;
  let isPlain = false;
  let brackets = 0;
  // The text since the last line start outside brackets, from which a new lexer learns the indentation.
  let context = '';
  for (let next = lexer.next(); !next.done; next = lexer.next()) {
    let lexeme = next.value;
    if (isPlain || !MARKERS.includes(lexeme)) {
      const whole = isPlain ? undefined : cutOffQuote(text, offset, lexeme);
      lexeme = whole ?? lexeme;
      offset += lexeme.length;
      if (!isPlain) brackets = Math.max(0, brackets + bracketOf(lexeme));
      context = brackets === 0 && lexeme.endsWith('\n') ? '' : context + (whole ? '""' : lexeme);
      if (whole) lexer = lexerBehind(context, text.slice(offset));
    }
    isPlain = !isPlain && lexeme === CST.SCALAR;
    yield lexeme;
  }
}

function bracketOf(lexeme: string): number {
  return Number(lexeme === '[' || lexeme === '{') - Number(lexeme === ']' || lexeme === '}');
}

/** The whole quoted text, if the lexeme is only its first lines. */
function cutOffQuote(text: string, offset: number, lexeme: string): string | undefined {
  if (lexeme[0] !== '"' && lexeme[0] !== "'") return undefined;
  QUOTED.lastIndex = offset;
  const whole = QUOTED.exec(text)?.[0] ?? '';
  return whole.length > lexeme.length && !DOCUMENT_MARKER.test(whole) ? whole : undefined;
}

function lexerBehind(context: string, rest: string): ReturnType<Lexer['lex']> {
  const lexer = new Lexer().lex(context + rest);
  for (let skipped = 0; skipped < context.length; ) {
    const { done, value } = lexer.next();
    if (done) break;
    if (!MARKERS.includes(value)) skipped += value.length;
  }
  return lexer;
}
