import { isDeepStrictEqual } from 'node:util';
import { isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import { namesCredential } from '../credentials';
import type { FieldPath, Severity } from '../diagnostics';
import { isJsonObject, type JsonValue, setKey } from '../json';
import { isToken, rewriteText } from '../secret-text';
import { YAML_LIMITS } from './limits';
import { slipIn, typeScalar } from './scalars';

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
const STANDARD_TAG = 'tag:yaml.org,2002:';

/** Turns the syntax trees of one text into plain data and positions. */
export class ValueBuilder {
  private anchors = new Map<string, Placed & { size: number; height: number }>();
  private readonly path: (string | number)[] = [];
  private size = 0;
  private deepest = 0;
  private aliased = 0;
  private asKubectl = false;

  constructor(
    private readonly options: YamlOptions,
    private readonly problems: YamlProblem[],
  ) {}

  document(root: ParsedNode | null): Placed {
    const { yaml11Booleans = false } = this.options;
    this.asKubectl =
      typeof yaml11Booleans === 'boolean' ? yaml11Booleans : yaml11Booleans(isMap(root) ? root.get('kind') : undefined);
    this.anchors = new Map();
    return this.build(root, root?.range[0] ?? 0);
  }

  private build(node: ParsedNode | null, offset: number): Placed {
    if (node === null) return { value: null, place: { offset } };
    if (isAlias(node)) return this.alias(node.source, offset);
    const { size, deepest } = this;
    this.size += 1;
    this.deepest = this.path.length;
    if (node.tag && node.tag !== '!' && !node.tag.startsWith(STANDARD_TAG)) {
      this.report(offset, 'starts with "!", which YAML reads as a tag', 'put the value in quotes');
    }
    let built: Placed;
    if (isScalar(node)) built = this.scalar(node, offset);
    else if (this.path.length >= YAML_LIMITS.nesting) built = this.refuse(offset, TOO_DEEP);
    else built = isMap(node) ? this.map(node, offset) : this.list(node, offset);
    if (node.anchor) {
      this.anchors.set(node.anchor, { ...built, size: this.size - size, height: this.deepest - this.path.length });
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

  private scalar(node: Scalar.Parsed, offset: number): Placed {
    const text = node.source;
    this.size += Math.floor(text.length / 100);
    const tag = node.tag?.replace(STANDARD_TAG, '');
    if (tag === 'binary') return { value: Buffer.from(text, 'base64').toString(), place: { offset } };
    const isTyped = tag === undefined ? node.type === 'PLAIN' : ['int', 'float', 'bool', 'null'].includes(tag);
    if (isTyped && isToken(text))
      return { value: rewriteText(text, (real) => typeScalar(real, this.asKubectl)), place: { offset } };
    const value = isTyped ? typeScalar(text, this.asKubectl) : text;
    const slip = isTyped ? slipIn(text, value, this.path.at(-1)) : undefined;
    if (slip) this.report(offset, ...slip, 'warning');
    if (typeof value === 'string') return { value, place: { offset } };
    if (Number.isNaN(value)) this.report(offset, 'is not a finite number', 'put the value in quotes');
    return { value, place: { offset, text } };
  }

  private list(node: YAMLSeq.Parsed, offset: number): Placed {
    const items = node.items.map((item, index) => this.child(index, item, item.range[0]));
    return { value: items.map(({ value }) => value), place: { offset, children: items.map(({ place }) => place) } };
  }

  private map(node: YAMLMap.Parsed, offset: number): Placed {
    const value: Record<string, JsonValue> = {};
    const children = new Map<string, Place>();
    const own = new Set<string>();
    for (const pair of node.items) {
      const keyOffset = pair.key?.range[0] ?? offset;
      if (isScalar(pair.key) && pair.key.type === 'PLAIN' && pair.key.source === '<<') {
        for (const [key, merged] of this.mergedKeys(this.build(pair.value, keyOffset))) {
          const isContested = children.has(key) && !isDeepStrictEqual(value[key], merged.value);
          if (isContested) this.reportContested(key, keyOffset);
          if (children.has(key) && !this.asKubectl) continue;
          setKey(value, key, merged.value);
          children.set(key, merged.place);
        }
        continue;
      }
      const previous = node.flow && [...children.keys()].at(-1);
      if (previous && pair.value === null && namesCredential(previous)) {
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
      const written = this.build(pair.key, keyOffset).value;
      if (typeof written === 'object' && written !== null) {
        this.report(keyOffset, 'has a map or a list as a key', 'put a value that starts with "{{" in quotes');
        continue;
      }
      const key = String(written);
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
      const child = this.child(key, pair.value, keyOffset);
      setKey(value, key, child.value);
      children.set(key, child.place);
      own.add(key);
    }
    return { value, place: { offset, children: [...children.values()], keys: [...children.keys()] } };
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

  private child(step: string | number, node: ParsedNode | null, offset: number): Placed {
    this.path.push(step);
    const built = this.build(node, offset);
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
