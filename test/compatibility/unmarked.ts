import { join } from 'node:path';
import type { World } from '../support/commits';

/** A stored tree of a user's own units, whose objects carry no mark. */
export const UNMARKED_TREE = join(__dirname, 'fixtures/format-1/own-units');

/** What it was made from. */
export const UNMARKED: World = {
  units: { data: {}, lone: {}, app: {} },
  items: {
    claim: { type: 'claim', unit: 'data' },
    database: { type: 'database', unit: 'data' },
    binding: { type: 'binding', unit: 'data' },
    server: { type: 'server', unit: 'data' },
    last: { type: 'claim', unit: 'lone' },
    settings: { type: 'settings', unit: 'lone' },
    store: { type: 'release', unit: 'app', persistence: true },
  },
};
