import { CORE_SCHEMA, loadAll } from 'js-yaml';
import { stringAt } from '../../base/json';
import { identityOf, type KubernetesObject } from '../../kernel/kubernetes';
import { brokenTree } from '../broken-tree';
import { type FieldChange, fieldChanges } from './values';

/** An object that came, went or changed. */
export interface ObjectChange {
  readonly before?: KubernetesObject;
  readonly after?: KubernetesObject;
  /** The one of the two that there is, or the later. */
  readonly object: KubernetesObject;
  /** Empty unless both sides exist. */
  readonly fields: readonly FieldChange[];
}

/** Compares two lists of YAML documents as objects, so that layout, comments and order count for nothing. */
export function objectChanges(before: readonly string[], after: readonly string[], source: string): ObjectChange[] {
  const old = parse(
    before.filter((text) => !after.includes(text)),
    source,
  );
  const fresh = parse(
    after.filter((text) => !before.includes(text)),
    source,
  );
  return [...new Map([...old, ...fresh])].flatMap(([identity, object]) => {
    const sides = { before: old.get(identity), after: fresh.get(identity) };
    if (!sides.before || !sides.after) return [{ ...sides, object, fields: [] }];
    const fields = fieldChanges(sides.before, sides.after);
    return fields.length > 0 ? [{ ...sides, object, fields }] : [];
  });
}

function parse(documents: readonly string[], source: string): Map<string, KubernetesObject> {
  try {
    // No source positions are needed here, and this parser is many times faster than the one that keeps them.
    const values = documents.flatMap((text) => loadAll(text, { schema: CORE_SCHEMA }));
    const objects = values.filter(
      (value): value is KubernetesObject =>
        stringAt(value, 'apiVersion') !== undefined && stringAt(value, 'metadata', 'name') !== undefined,
    );
    return new Map(objects.map((object) => [identityOf(object), object]));
  } catch (error) {
    const message = `is not YAML: ${(error as { reason?: string }).reason}`;
    throw brokenTree(source, message);
  }
}
