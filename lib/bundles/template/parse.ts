import type { Data, TemplateFunction } from './data';
import { functionNamed } from './functions';
import { TEMPLATE_LIMITS, TemplateError } from './limits';
import { type Action, LITERAL_FIX, scan, type Token } from './tokens';

export type Term =
  | { readonly type: 'constant'; readonly value: Data }
  | { readonly type: 'function'; readonly name: string; readonly action: TemplateFunction }
  /** The variable `.` is the current value. */
  | { readonly type: 'variable'; readonly name: string }
  | { readonly type: 'pipeline'; readonly pipeline: Pipeline };

export type Operand = Term & { readonly fields: readonly string[] };

export interface Pipeline {
  readonly variables: readonly string[];
  /** `=`, as against `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly (readonly [Operand, ...Operand[]])[];
}

export interface Block {
  readonly type: 'if' | 'with' | 'range';
  readonly offset: number;
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

export type Node =
  | string
  | Block
  | { readonly type: 'print'; readonly offset: number; readonly pipeline: Pipeline }
  | { readonly type: 'break' | 'continue'; readonly offset: number };

const CONSTANTS = new Map<string, Data>([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

/** Parses Go's template language between `${` and `}`. Throws a `TemplateError`. */
export function parseTemplate(source: string): readonly Node[] {
  if (source.length > TEMPLATE_LIMITS.size) {
    throw new TemplateError('is a template of more than 1 MiB', 'set helm.disablePreProcess');
  }
  return new Parser(scan(source)).template();
}

class Parser {
  private action: Action = { offset: 0, tokens: [] };
  private nextPiece = 0;
  private nextToken = 0;
  private depth = 0;
  private loops = 0;
  private declared = new Set(['$']);

  constructor(private readonly pieces: readonly (string | Action)[]) {}

  template(): Node[] {
    try {
      const { nodes, end } = this.nodes();
      return end ? this.fail(`has an "${end}" with no block to belong to`) : nodes;
    } catch (error) {
      if (error instanceof TemplateError) error.offset ??= this.action.offset;
      throw error;
    }
  }

  private nodes(): { nodes: Node[]; end?: 'else' | 'end' } {
    const nodes: Node[] = [];
    for (let piece = this.pieces[this.nextPiece++]; piece !== undefined; piece = this.pieces[this.nextPiece++]) {
      if (typeof piece === 'string') {
        nodes.push(piece);
        continue;
      }
      this.action = piece;
      this.nextToken = 0;
      const { offset } = piece;
      const word = this.take('word', 'if', 'with', 'range', 'else', 'end', 'break', 'continue');
      if (word === 'else' || word === 'end') return { nodes, end: word };
      if (word === 'break' || word === 'continue') {
        if (this.loops === 0) this.fail(`has a "${word}" outside any range`);
        nodes.push({ type: word, offset });
      } else {
        nodes.push(word ? this.block(word) : { type: 'print', offset, pipeline: this.pipeline() });
      }
      this.finish();
    }
    return { nodes };
  }

  private block(type: Block['type']): Block {
    const { offset } = this.action;
    const outer = this.declared;
    this.declared = new Set(outer);
    this.descend(1);
    const pipeline = this.pipeline(type === 'range' ? 2 : 1);
    this.finish();
    this.loops += Number(type === 'range');
    const { nodes: body, end } = this.nodes();
    this.loops -= Number(type === 'range');
    let rest: ReturnType<Parser['nodes']> = { nodes: [], end };
    if (end === 'else' && type !== 'range' && this.take('word', type)) {
      rest = { nodes: [this.block(type)], end: 'end' };
    } else if (end === 'else') {
      this.finish();
      rest = this.nodes();
    }
    if (rest.end !== 'end') throw new TemplateError(`has no "end" for its "${type}"`, 'add ${ end }', offset);
    this.descend(-1);
    this.declared = outer;
    return { type, offset, pipeline, body, otherwise: rest.nodes };
  }

  private pipeline(mostVariables = 1): Pipeline {
    const start = this.nextToken;
    const variables = [this.take('variable'), mostVariables > 1 && this.take('sign', ',') && this.take('variable')];
    const sign = variables[0] && this.take('sign', ':=', '=');
    if (!sign) this.nextToken = start;
    const commands = [this.command()];
    while (this.take('sign', '|')) commands.push(this.command());
    const names = sign ? variables.filter((name) => typeof name === 'string') : [];
    if (sign === ':=') for (const name of names) this.declared.add(name);
    if (this.declared.size > TEMPLATE_LIMITS.variables)
      this.fail(`has more than ${TEMPLATE_LIMITS.variables} variables`);
    return { variables: names, assigns: sign === '=', commands };
  }

  private command(): [Operand, ...Operand[]] {
    const operands: [Operand, ...Operand[]] = [this.operand()];
    for (let next = this.peek(); next && (next.type !== 'sign' || next.text === '('); next = this.peek()) {
      if (next.attached) this.fail('lacks a space between two operands');
      operands.push(this.operand());
    }
    return operands;
  }

  private operand(): Operand {
    const token = this.peek() ?? this.fail('lacks a value between "${" and "}"');
    this.nextToken++;
    const term = this.term(token);
    const fields = token.type === 'field' && token.text !== '.' ? [token.text.slice(1)] : [];
    while (this.peek()?.attached && this.peek()?.type === 'field') fields.push(this.take('field')?.slice(1) ?? '');
    return { ...term, fields };
  }

  private term({ type, text }: Token): Term {
    if (type === 'string') return { type: 'constant', value: text };
    if (type === 'number') return { type: 'constant', value: this.number(text.replaceAll('_', '')) };
    if (type === 'field') return { type: 'variable', name: '.' };
    if (type === 'variable') {
      return this.declared.has(text) ? { type, name: text } : this.fail(`uses ${text}, which is not set`);
    }
    if (type === 'word' && CONSTANTS.has(text)) return { type: 'constant', value: CONSTANTS.get(text) ?? null };
    if (type === 'word') return { type: 'function', name: text, action: functionNamed(text) };
    if (text !== '(') this.fail(`has a "${text}" where a value should be`);
    this.descend(1);
    const pipeline = this.pipeline();
    if (!this.take('sign', ')')) this.fail('has a "(" that no ")" closes');
    this.descend(-1);
    return { type: 'pipeline', pipeline };
  }

  private number(text: string): Data {
    const [, sign, digits] = /^([-+]?)(0x[\da-f]{1,16}|0o?[0-7]{1,22}|0b[01]{1,64}|0|[1-9]\d{0,18})$/i.exec(text) ?? [];
    if (digits) return BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
    return /[.eE]/.test(text) && Number.isFinite(Number(text)) ? Number(text) : this.fail('has a malformed number');
  }

  private peek(): Token | undefined {
    return this.action.tokens[this.nextToken];
  }

  /** Takes the next token if it is of a type and, where texts are given, one of them. */
  private take<Text extends string>(type: Token['type'], ...texts: Text[]): Text | undefined {
    const token = this.peek();
    if (token?.type !== type || (texts.length > 0 && !texts.includes(token.text as Text))) return undefined;
    this.nextToken++;
    return token.text as Text;
  }

  private finish(): void {
    if (this.peek()) this.fail('has something left over before a "}"');
  }

  private descend(step: number): void {
    this.depth += step;
    if (this.depth > TEMPLATE_LIMITS.depth) this.fail(`is nested more than ${TEMPLATE_LIMITS.depth} levels deep`);
  }

  private fail(message: string): never {
    throw new TemplateError(message, LITERAL_FIX);
  }
}
