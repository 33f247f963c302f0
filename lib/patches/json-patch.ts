import { isJsonObject, type JsonValue, settle, stepsOfPointer, stringAt, toPointer, valueAt } from '../base/json';
import { PatchError } from './patch-error';

// Not a library's RFC 6902: files written for kustomize rely on its departures from it. `replace` adds a missing
// key, `test` takes a missing key for null, and a negative index counts from the end.

/** One step of a JSON patch. */
export type JsonPatchOperation = {
  readonly op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  readonly path: string;
  readonly from?: string;
  readonly value?: JsonValue;
};

const OPS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

/** Checks the form of a JSON patch. Throws a `PatchError`. */
export function toJsonPatch(patch: JsonValue): JsonPatchOperation[] {
  if (!Array.isArray(patch)) throw new PatchError('a JSON patch must be a list of operations');
  return patch.map((item: JsonValue, index) => {
    const op = stringAt(item, 'op') ?? '';
    if (!OPS.includes(op)) throw new PatchError(`operation ${index + 1} needs an op out of ${OPS.join(', ')}`);
    for (const pointer of op === 'move' || op === 'copy' ? ['path', 'from'] : ['path']) {
      if (stringAt(item, pointer)?.startsWith('/')) continue;
      throw new PatchError(`operation ${index + 1} needs a ${pointer} that starts with "/"`);
    }
    if (['add', 'replace'].includes(op) && valueAt(item, 'value') === undefined) {
      throw new PatchError(`operation ${index + 1} needs a value`);
    }
    return item as JsonPatchOperation;
  });
}

/** A new value with the operations applied in order. Throws a `PatchError`. */
export function applyJsonPatch<T extends JsonValue>(document: T, operations: readonly JsonPatchOperation[]): T {
  return operations.reduce<JsonValue>(apply, document) as T;
}

function apply(document: JsonValue, { op, path, from = '', value = null }: JsonPatchOperation): JsonValue {
  if (op === 'test') {
    if (JSON.stringify(settle(read(document, path) ?? null)) === JSON.stringify(settle(value))) return document;
    throw new PatchError(`the test of ${path} fails`);
  }
  if (op !== 'move' && op !== 'copy') return edit(document, stepsOfPointer(path), { op, path, value });
  const taken = read(document, from);
  if (taken === undefined) throw new PatchError(`cannot ${op} ${from}, which does not exist`);
  const rest = op === 'move' ? edit(document, stepsOfPointer(from), { op: 'remove', path: from }) : document;
  return edit(rest, stepsOfPointer(path), { op: 'add', path, value: taken });
}

function read(document: JsonValue, pointer: string): JsonValue | undefined {
  return stepsOfPointer(pointer).reduce<JsonValue | undefined>(
    (parent, step) => valueAt(parent, keyIn(parent, step)),
    document,
  );
}

function edit(parent: JsonValue | undefined, [step = '', ...rest]: string[], operation: JsonPatchOperation): JsonValue {
  const { op, path, value = null } = operation;
  const inserts = op === 'add' && rest.length === 0;
  const key = keyIn(parent, step, inserts);
  const next = (): JsonValue => (rest.length > 0 ? edit(valueAt(parent, key), rest, operation) : value);
  const removes = op === 'remove' && rest.length === 0;
  if (Array.isArray(parent) && typeof key === 'number' && key >= 0 && key < parent.length + Number(inserts)) {
    return removes ? parent.toSpliced(key, 1) : parent.toSpliced(key, inserts ? 0 : 1, next());
  }
  if (isJsonObject(parent) && !removes) return { ...parent, [step]: next() };
  if (isJsonObject(parent) && valueAt(parent, step) !== undefined) {
    return Object.fromEntries(Object.entries(parent).filter(([name]) => name !== step));
  }
  const depth = stepsOfPointer(path).length - rest.length - (typeof parent === 'object' && parent !== null ? 0 : 1);
  const absent = toPointer(stepsOfPointer(path).slice(0, depth));
  throw new PatchError(`cannot ${op} ${path}: nothing is at ${absent}`, 'add the parent first; "/" in a key is "~1"');
}

function keyIn(parent: JsonValue | undefined, step: string, inserts = false): string | number {
  if (!Array.isArray(parent)) return step;
  if (step === '-') return parent.length;
  const index = /^-?\d+$/.test(step) ? Number(step) : Number.NaN;
  return index < 0 ? parent.length + Number(inserts) + index : index;
}
