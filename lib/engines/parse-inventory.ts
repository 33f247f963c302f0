import type { ConfigError } from '../base/diagnostics';
import { isJsonObject } from '../base/json';
import { INVENTORY_FORMAT, type Inventory } from '../kernel/inventory';
import { brokenTree } from './broken-tree';

const LISTS = ['units', 'releases', 'secrets', 'images', 'endpoints', 'guards', 'runtimeObjects'] as const;

/** Reads an `inventory.json` of this or any earlier release. Throws a `ConfigError` for anything else. */
export function parseInventory(text: string, source: string): Inventory {
  const refuse = (message: string, fix?: string): ConfigError => brokenTree(source, message, fix);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    throw refuse('is not JSON');
  }
  if (!isJsonObject(value) || typeof value.formatVersion !== 'number') throw refuse('has no formatVersion');
  if (value.formatVersion > INVENTORY_FORMAT) {
    throw refuse(
      `has format ${value.formatVersion}, and this release reads up to ${INVENTORY_FORMAT}`,
      'upgrade flotilla',
    );
  }
  const broken = LISTS.find((key) => !Array.isArray(value[key]) || !value[key].every(isJsonObject));
  if (broken) throw refuse(`has no list of ${broken}`);
  return value as Inventory;
}
