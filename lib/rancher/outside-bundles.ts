import type { JsonObject } from '../base/json';
import { defineRegistry } from '../kernel/registry';

/** Entries of a bundle's `dependsOn` that mean no bundle of the tree, and so may mean one of another GitRepo. */
export const OUTSIDE_DEPENDENCIES = defineRegistry<{ readonly unit: string; readonly entry: JsonObject }>(
  'flotilla/outside-dependencies',
);
