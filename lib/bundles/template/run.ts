import { didYouMean } from '../../addon';
import { type Data, type Dict, isTrue, nameKind, show, sortedEntries, takes } from './data';
import { checkSize, TEMPLATE_LIMITS, TemplateError } from './limits';
import type { Block, Node, Operand, Pipeline } from './parse';

/** The variables of one block. */
interface Scope {
  readonly own: Dict;
  readonly outer?: Scope;
}

type Jump = 'break' | 'continue' | undefined;

/** The text that a template gives for some data, which it may change. Throws a `TemplateError`. */
export function runTemplate(nodes: readonly Node[], data: Data): string {
  const run = new Run();
  run.nodes(nodes, {
    own: new Map([
      ['$', data],
      ['.', data],
    ]),
  });
  return run.output;
}

class Run {
  output = '';
  private iterations = 0;
  private work = 0;

  nodes(nodes: readonly Node[], scope: Scope): Jump {
    for (const node of nodes) {
      try {
        const jump = this.node(node, scope);
        if (jump) return jump;
      } catch (error) {
        if (error instanceof TemplateError && typeof node !== 'string') error.offset ??= node.offset;
        throw error;
      }
    }
    return undefined;
  }

  private node(node: Node, scope: Scope): Jump {
    this.spend(1);
    if (typeof node === 'string') {
      this.output += node;
    } else if (!('pipeline' in node)) {
      return node.type;
    } else if (node.type !== 'print') {
      return this.block(node, { own: new Map(), outer: scope });
    } else {
      const value = this.pipeline(node.pipeline, scope);
      if (node.pipeline.variables.length === 0) this.output += value === null ? '<no value>' : show(this.weigh(value));
    }
    checkSize(this.output.length);
    return undefined;
  }

  private block({ type, pipeline, body, otherwise }: Block, scope: Scope): Jump {
    const value = this.pipeline(pipeline, scope);
    if (type !== 'range') {
      if (type === 'with' && isTrue(value)) scope.own.set('.', value);
      return this.nodes(isTrue(value) ? body : otherwise, scope);
    }
    const turns = this.turnsOf(value);
    for (const [key, item] of turns) {
      const inner = { own: new Map([['.', item]]), outer: scope };
      this.bind(pipeline, pipeline.variables.length > 1 ? [key, item] : [item], inner);
      if (this.nodes(body, inner) === 'break') break;
    }
    return turns.length === 0 ? this.nodes(otherwise, scope) : undefined;
  }

  private turnsOf(value: Data): (readonly [Data, Data])[] {
    if (value === null) return [];
    if (typeof value !== 'object' && typeof value !== 'bigint') {
      throw new TemplateError(`cannot range over ${nameKind(value)}`);
    }
    const length = value instanceof Map ? value.size : Array.isArray(value) ? value.length : Math.max(0, Number(value));
    this.iterations += length;
    if (this.iterations > TEMPLATE_LIMITS.iterations) {
      throw new TemplateError(`loops more than ${TEMPLATE_LIMITS.iterations} times`);
    }
    if (value instanceof Map) return sortedEntries(value);
    return Array.from({ length }, (_, at) => [BigInt(at), Array.isArray(value) ? (value[at] ?? null) : BigInt(at)]);
  }

  private pipeline(pipeline: Pipeline, scope: Scope): Data {
    let piped: Data[] = [];
    for (const [first, ...operands] of pipeline.commands) piped = [this.operand(first, scope, operands, piped)];
    this.bind(pipeline, piped, scope);
    return piped[0] ?? null;
  }

  private bind({ variables, assigns }: Pipeline, values: readonly Data[], scope: Scope): void {
    for (const [at, name] of variables.entries())
      (assigns ? holderOf(name, scope) : scope.own).set(name, values[at] ?? null);
  }

  private operand(operand: Operand, scope: Scope, operands: readonly Operand[] = [], piped: Data[] = []): Data {
    this.spend(1 + operand.fields.length);
    let value: Data;
    if (operand.type === 'function') value = this.call(operand, operands, piped, scope);
    else if (operands.length + piped.length > 0) throw new TemplateError('gives arguments to what is no function');
    else if (operand.type === 'constant') value = operand.value;
    else if (operand.type === 'pipeline') value = this.pipeline(operand.pipeline, scope);
    else value = holderOf(operand.name, scope).get(operand.name) ?? null;
    return operand.fields.reduce(fieldOf, value);
  }

  private call(
    { name, action }: Extract<Operand, { type: 'function' }>,
    operands: readonly Operand[],
    piped: Data[],
    scope: Scope,
  ): Data {
    const count = operands.length + piped.length;
    if (!takes(action, count))
      throw new TemplateError(`${name} takes ${action.length} arguments, and is given ${count}`);
    if (count > TEMPLATE_LIMITS.variables) throw new TemplateError(`${name} is given too many arguments`);
    const args: Data[] = [];
    for (const operand of operands) {
      const value = this.weigh(this.operand(operand, scope));
      if ((name === 'and' || name === 'or') && isTrue(value) === (name === 'or')) return value;
      args.push(value);
    }
    try {
      return this.weigh(action(...args, ...piped.map((value) => this.weigh(value))));
    } catch (error) {
      throw error instanceof TemplateError ? new TemplateError(`${name} ${error.message}`, error.fix) : error;
    }
  }

  /** Counts a value's size against the work limit, which also stops cyclic and exponentially repeated values. */
  private weigh(value: Data, depth = 0): Data {
    if (depth > TEMPLATE_LIMITS.depth) {
      throw new TemplateError(`makes data more than ${TEMPLATE_LIMITS.depth} levels deep`);
    }
    if (typeof value === 'string' || Array.isArray(value)) checkSize(value.length);
    this.spend(typeof value === 'string' ? 1 + value.length / 10 : 1);
    if (value instanceof Map) for (const key of value.keys()) this.weigh(key);
    if (typeof value === 'object' && value !== null) for (const item of value.values()) this.weigh(item, depth + 1);
    return value;
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > TEMPLATE_LIMITS.work) throw new TemplateError(`takes more than ${TEMPLATE_LIMITS.work} steps`);
  }
}

function holderOf(name: string, scope: Scope): Dict {
  for (let step: Scope | undefined = scope; step; step = step.outer) if (step.own.has(name)) return step.own;
  throw new TemplateError(`uses ${name}, which is not set`);
}

function fieldOf(value: Data, field: string): Data {
  if (!(value instanceof Map)) throw new TemplateError(`reads .${field} of ${nameKind(value)}`);
  if (value.has(field)) return value.get(field) ?? null;
  throw new TemplateError(
    `reads .${field}, which this cluster does not have`,
    didYouMean(field, value.keys()) ?? `give it to the cluster, or write: get <map> "${field}" | default <value>`,
  );
}
