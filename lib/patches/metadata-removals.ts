import { isJsonObject, type JsonObject, type JsonValue, mapAt, toPointer } from '../base/json';
import type { JsonPatchOperation } from './json-patch';

const MAPS = ['labels', 'annotations'] as const;
const SCAFFOLD = 'flotilla-scaffold';

export interface MetadataRemovals {
  /** The patch's metadata without its nulls. */
  readonly metadata: JsonObject;
  /** Metadata to merge first, so that the maps exist and the operations cannot fail. */
  readonly scaffold: JsonObject;
  readonly operations: readonly JsonPatchOperation[];
}

/** Turns a merge patch's null labels and annotations into a JSON patch. Given a target, kustomize sets them to "null". */
export function metadataRemovals(patch: JsonObject): MetadataRemovals {
  const metadata: Record<string, JsonValue | undefined> = { ...mapAt(patch, 'metadata') };
  const scaffold: Record<string, JsonValue> = {};
  const operations: JsonPatchOperation[] = [];
  for (const field of MAPS) {
    const map = metadata[field];
    const entries = isJsonObject(map) ? Object.entries(map) : [];
    const removed = entries.filter(([, value]) => value === null).map(([key]) => key);
    if (map !== null && removed.length === 0) continue;
    const kept = entries.filter(([, value]) => value !== null);
    metadata[field] = kept.length > 0 ? Object.fromEntries(kept) : undefined;
    scaffold[field] = { [SCAFFOLD]: 'true' };
    for (const path of removed.map((key) => toPointer(['metadata', field, key]))) {
      operations.push({ op: 'add', path, value: '' }, { op: 'remove', path });
    }
    operations.push({ op: 'remove', path: toPointer(['metadata', field, ...(map === null ? [] : [SCAFFOLD])]) });
  }
  return { metadata, scaffold, operations };
}
