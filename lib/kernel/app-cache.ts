import type { Construct } from 'constructs';
import { defineAttachment } from './attachment';

const CACHE = defineAttachment<Map<string, unknown>>('cache');

/**
 * Does slow work, such as reading a folder, once for all the clusters of an app. The next app does it again, and so
 * sees the files as they are then. Start the key with a name of your own.
 */
export function oncePerApp<T>(scope: Construct, key: readonly unknown[], compute: () => T): T {
  const cache = CACHE.get(scope.node.root) ?? new Map<string, unknown>();
  CACHE.set(scope.node.root, cache);
  const id = JSON.stringify(key);
  if (!cache.has(id)) cache.set(id, compute());
  return cache.get(id) as T;
}
