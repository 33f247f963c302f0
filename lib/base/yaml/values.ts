import { isDeepStrictEqual } from 'node:util';
import {
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
} from 'js-yaml';
import { namesCredential } from '../credentials';
import type { FieldPath, Severity } from '../diagnostics';
import { isJsonObject, type JsonValue, setKey } from '../json';
import { isToken, rewriteText } from '../secret-text';
import { YAML_LIMITS } from './limits';
import { slipIn, typeScalar } from './scalars';
import type { Syntax } from './syntax';

export interface YamlOptions {
  /**
   * Reads as Helm and kubectl do: unquoted `yes`, `no`, `on`, `off`, `y` and `n` are booleans, keys too, and a merge key
   * wins over what stands above it. A function decides by each document's `kind`.
   * @default false
   */
  readonly yaml11Booleans?: boolean | ((kind: unknown) => boolean);
  /**
   * What a key given twice is. Unless it is an error the last value wins, as in Helm.
   * @default 'error'
   */
  readonly duplicateKeys?: 'error' | 'warning' | 'allowed';
}

/** Where a value was written. */
export interface Place {
  readonly offset: number;
  /** The text of an unquoted scalar that was not read as a string. */
  readonly text?: string;
  /** A list's items, or a map's values in the order of `keys`. Not a Map, which is large, and a run keeps every file's. */
  readonly children?: readonly Place[];
  readonly keys?: readonly string[];
}

export interface Placed {
  readonly value: JsonValue;
  readonly place: Place;
}

export interface YamlProblem {
  readonly severity: Severity;
  readonly offset: number;
  readonly message: string;
  readonly fix?: string;
  readonly path?: FieldPath;
}

export const TOO_DEEP = `is nested more than ${YAML_LIMITS.nesting} levels deep`;
const POP: Event = { type: EVENT_ID.POP };
const STANDARD_TAG = /^(?:!!(\w+)|!<tag:yaml\.org,2002:(\w+)>|!)$/;

/** Turns the parser's events of one text into plain data and positions. */
export class ValueBuilder {
  private anchors = new Map<string, Placed & { size: number; height: number }>();
  private readonly path: (string | number)[] = [];
  private cursor = 0;
  private size = 0;
  private deepest = 0;
  private aliased = 0;
  private asKubectl = false;

  constructor(
    private readonly syntax: Syntax,
    private readonly options: YamlOptions,
    private readonly problems: YamlProblem[],
  ) {}

  documents(): Placed[] {
    const { yaml11Booleans = false } = this.options;
    const documents: Placed[] = [];
    // Each is a DOCUMENT event, one node and a POP.
    for (; this.cursor++ < this.syntax.events.length; this.cursor++) {
      this.asKubectl = typeof yaml11Booleans === 'boolean' ? yaml11Booleans : yaml11Booleans(this.kindAhead());
      this.anchors = new Map();
      documents.push(this.build(this.offsetAhead(0)));
    }
    return documents;
  }

  private ahead(index = this.cursor): Event {
    return this.syntax.events[index] ?? POP;
  }

  /** Where the next node starts. An empty one has no place of its own. */
  private offsetAhead(otherwise: number): number {
    const event = this.ahead();
    const offset =
      'start' in event
        ? event.start
        : 'valueStart' in event
          ? event.valueStart
          : 'anchorStart' in event
            ? event.anchorStart
            : -1;
    return offset < 0 ? otherwise : offset;
  }

  /** The index behind the node that starts at an index. */
  private behind(start: number): number {
    let index = start;
    for (let depth = 0; index === start || depth > 0; index++) {
      const { type } = this.ahead(index);
      depth += type === EVENT_ID.POP ? -1 : type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE ? 1 : 0;
    }
    return index;
  }

  private textAt(index: number): string | undefined {
    const event = this.ahead(index);
    return event.type === EVENT_ID.SCALAR ? getScalarValue(this.syntax.text, event) : undefined;
  }

  private kindAhead(): string | undefined {
    if (this.ahead().type !== EVENT_ID.MAPPING) return undefined;
    for (let key = this.cursor + 1; this.ahead(key).type !== EVENT_ID.POP; key = this.behind(this.behind(key))) {
      if (this.textAt(key) === 'kind') return this.textAt(key + 1);
    }
    return undefined;
  }

  /** Whether the collection has another item. If not, it is left. */
  private continues(): boolean {
    if (this.ahead().type !== EVENT_ID.POP) return true;
    this.cursor++;
    return false;
  }

  private build(offset: number): Placed {
    const node = this.ahead(this.cursor++);
    // Let go of it, since the events of a large file take more memory than its data.
    if (node.type === EVENT_ID.SCALAR) this.syntax.events[this.cursor - 1] = POP;
    if (!('anchorStart' in node)) return { value: null, place: { offset } };
    const { text } = this.syntax;
    const anchor = node.anchorStart < 0 ? undefined : text.slice(node.anchorStart, node.anchorEnd);
    if (node.type === EVENT_ID.ALIAS) return this.alias(anchor ?? '', offset);
    const { size, deepest } = this;
    this.size += 1;
    this.deepest = this.path.length;
    const tag = node.tagStart < 0 ? undefined : STANDARD_TAG.exec(text.slice(node.tagStart, node.tagEnd));
    if (tag === null) this.report(offset, 'starts with "!", which YAML reads as a tag', 'put the value in quotes');
    let built: Placed;
    if (node.type === EVENT_ID.SCALAR)
      built = this.scalar(node, tag === undefined ? tag : (tag?.[1] ?? tag?.[2] ?? 'str'), offset);
    else if (this.path.length >= YAML_LIMITS.nesting) {
      this.cursor = this.behind(this.cursor - 1);
      built = this.refuse(offset, TOO_DEEP);
    } else built = node.type === EVENT_ID.MAPPING ? this.map(node, offset) : this.list(offset);
    if (anchor !== undefined) {
      this.anchors.set(anchor, { ...built, size: this.size - size, height: this.deepest - this.path.length });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return built;
  }

  private alias(name: string, offset: number): Placed {
    const anchor = this.anchors.get(name);
    if (!anchor) {
      // The name is not shown: it may be an unquoted password that starts with a star.
      this.report(offset, 'starts with "*", but no anchor of that name ends before it', 'put the value in quotes');
      return { value: null, place: { offset } };
    }
    if (this.aliased > YAML_LIMITS.aliasedValues) return { value: null, place: { offset } };
    this.aliased += anchor.size;
    this.size += anchor.size;
    if (this.aliased > YAML_LIMITS.aliasedValues) {
      return this.refuse(offset, `has aliases that expand to more than ${YAML_LIMITS.aliasedValues} values`);
    }
    if (this.path.length + anchor.height > YAML_LIMITS.nesting) return this.refuse(offset, TOO_DEEP);
    this.deepest = Math.max(this.deepest, this.path.length + anchor.height);
    return { value: anchor.value, place: { ...anchor.place, offset } };
  }

  private scalar(node: ScalarEvent, tag: string | undefined, offset: number): Placed {
    const text = getScalarValue(this.syntax.text, node);
    this.size += Math.floor(text.length / 100);
    if (tag === 'binary') return { value: Buffer.from(text, 'base64').toString(), place: { offset } };
    const isTyped =
      tag === undefined ? node.style === SCALAR_STYLE.PLAIN : ['int', 'float', 'bool', 'null'].includes(tag);
    if (isTyped && isToken(text))
      return { value: rewriteText(text, (real) => typeScalar(real, this.asKubectl)), place: { offset } };
    const value = isTyped ? typeScalar(text, this.asKubectl) : text;
    const slip = isTyped ? slipIn(text, value, this.path.at(-1)) : undefined;
    if (slip) this.report(offset, ...slip, 'warning');
    if (typeof value === 'string') return { value, place: { offset } };
    if (Number.isNaN(value)) this.report(offset, 'is not a finite number', 'put the value in quotes');
    return { value, place: { offset, text } };
  }

  private list(offset: number): Placed {
    const value: JsonValue[] = [];
    const children: Place[] = [];
    while (this.continues()) {
      const item = this.child(value.length, this.offsetAhead(offset));
      value.push(item.value);
      children.push(item.place);
    }
    return { value, place: { offset, children } };
  }

  private map(node: MappingEvent, offset: number): Placed {
    const value: Record<string, JsonValue> = {};
    const children = new Map<string, Place>();
    const own = new Set<string>();
    let previous = '';
    while (this.continues()) {
      const keyOffset = this.offsetAhead(offset);
      const first = this.ahead();
      const plainKey = first.type === EVENT_ID.SCALAR && first.style === SCALAR_STYLE.PLAIN ? first : undefined;
      if (plainKey && this.syntax.text.startsWith('<<', keyOffset) && this.textAt(this.cursor) === '<<') {
        this.cursor++;
        for (const [key, merged] of this.mergedKeys(this.build(keyOffset))) {
          const isContested = children.has(key) && !isDeepStrictEqual(value[key], merged.value);
          if (isContested) this.reportContested(key, keyOffset);
          if (children.has(key) && !this.asKubectl) continue;
          setKey(value, key, merged.value);
          children.set(key, merged.place);
        }
        continue;
      }
      if (plainKey && node.style === COLLECTION_STYLE.FLOW && this.lacksColon(plainKey) && namesCredential(previous)) {
        this.cursor += 2;
        // This key is not shown: it is the rest of a password.
        const message = 'is cut short by a comma, which inside braces starts the next field';
        this.problems.push({
          severity: 'error',
          offset: keyOffset,
          path: [...this.path, previous],
          message,
          fix: 'put the value in quotes',
        });
        continue;
      }
      const written = this.build(keyOffset).value;
      if (typeof written === 'object' && written !== null) {
        this.report(keyOffset, 'has a map or a list as a key', 'put a value that starts with "{{" in quotes');
        this.cursor = this.behind(this.cursor);
        continue;
      }
      const key = String(written);
      previous = key;
      const { duplicateKeys = 'error' } = this.options;
      if (own.has(key) && duplicateKeys !== 'allowed') {
        const path = [...this.path, key];
        this.problems.push({
          severity: duplicateKeys,
          offset: keyOffset,
          path,
          message: 'is given twice',
          fix: 'keep one',
        });
      }
      const child = this.child(key, keyOffset);
      setKey(value, key, child.value);
      children.set(key, child.place);
      own.add(key);
    }
    return { value, place: { offset, children: [...children.values()], keys: [...children.keys()] } };
  }

  private lacksColon({ valueEnd }: ScalarEvent): boolean {
    return !this.syntax.text.slice(valueEnd).trimStart().startsWith(':');
  }

  /** What a merge key brings. Of several maps, the first that has a key gives it. */
  private mergedKeys(merge: Placed): Map<string, Placed> {
    const keys = new Map<string, Placed>();
    for (const { value, place } of mergeSources(merge)) {
      if (!isJsonObject(value)) {
        this.report(place.offset, 'has a merge key "<<" whose value is not a map or a list of maps');
        continue;
      }
      for (const [index, key] of (place.keys ?? []).entries()) {
        if (!keys.has(key)) keys.set(key, { value: value[key] ?? null, place: place.children?.[index] ?? place });
      }
    }
    return keys;
  }

  private reportContested(key: string, offset: number): void {
    const [winner, others] = this.asKubectl
      ? ['the merged value', 'the one above']
      : ['the value above', 'the merged one'];
    this.problems.push({
      severity: 'warning',
      offset,
      path: [...this.path, key],
      message: `is set above a merge key "<<" and by it: ${winner} is used, where other YAML readers take ${others}`,
      fix: 'have one "<<", as the first key of the map',
    });
  }

  private child(step: string | number, offset: number): Placed {
    this.path.push(step);
    const built = this.build(offset);
    this.path.pop();
    return built;
  }

  private report(offset: number, message: string, fix?: string, severity: Severity = 'error'): void {
    this.problems.push({ severity, offset, message, fix, path: [...this.path] });
  }

  private refuse(offset: number, message: string): Placed {
    this.problems.push({ severity: 'error', offset, message });
    return { value: null, place: { offset } };
  }
}

function mergeSources({ value, place }: Placed): Placed[] {
  if (!Array.isArray(value)) return [{ value, place }];
  return value.map((item: JsonValue, index) => ({ value: item, place: place.children?.[index] ?? place }));
}
