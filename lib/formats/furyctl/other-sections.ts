import type { FieldPath, Locator, Reporter } from '../../base/diagnostics';
import { deepMerge, type JsonObject, type JsonValue, listAt, valueAt } from '../../base/json';
import { nest } from '../../kernel/images';
import { type DynamicContext, expand, lookUp } from './dynamic-values';

/** A value of the file, with the path that it was written at. */
export interface Written<T = string> {
  readonly value: T;
  readonly path: FieldPath;
}

/**
 * Reads single fields from the parts of a file that create machines, and collects the props that follow from them. No
 * other field there is expanded: they name SSH keys and the like, which whoever builds the tree need not have.
 */
export class OtherSections {
  private readonly added: { readonly prop: FieldPath; readonly from: FieldPath; readonly props: JsonObject }[] = [];

  /** `report` is at the top of the file. */
  constructor(
    private readonly file: JsonValue,
    private readonly context: DynamicContext,
    readonly report: Reporter,
  ) {}

  raw(path: FieldPath): JsonValue | undefined {
    return valueAt(this.file, ...path);
  }

  text(path: FieldPath): Written | undefined {
    const [written, report] = [this.raw(path), this.report.at(...path)];
    if (written === undefined || written === null) return undefined;
    if (typeof written !== 'string') {
      report.error('must be a string', 'put it in quotes');
      return undefined;
    }
    const value = expand(written, (reference) => lookUp(reference, this.context, report));
    return value === undefined ? undefined : { value, path };
  }

  required(path: FieldPath): Written | undefined {
    if ((this.raw(path) ?? undefined) === undefined) this.report.at(...path).error('is required');
    return this.text(path);
  }

  /** One field of every item of a list; absent if there is none. */
  each(list: FieldPath, key: string): Written<string[]> | undefined {
    const value = listAt(this.file, ...list).flatMap((_, index) => this.required([...list, index, key])?.value ?? []);
    return value.length > 0 ? { value, path: list } : undefined;
  }

  /** Gives a prop, by its dotted path, the value that it has unless the file's distribution says otherwise. */
  set(prop: string, written: Written<JsonValue> | undefined): void {
    if (written) this.added.push({ prop: prop.split('.'), from: written.path, props: nest(prop, written.value) });
  }

  under(props: JsonObject): JsonObject {
    return deepMerge(...this.added.map((one) => one.props), props);
  }

  /** Where a prop came from, if `set` gave it and `props` do not have it. */
  locate(path: FieldPath, props: JsonObject): ReturnType<Locator> | undefined {
    if (valueAt(props, ...path) !== undefined) return undefined;
    const origin = this.added.findLast(({ prop }) => prop.every((step, index) => path[index] === step));
    return origin && this.report.at(...origin.from).locate();
  }
}
