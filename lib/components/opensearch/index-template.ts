import { INDEX_PREFIXES } from '../logging-operator/flows';

export const TEMPLATE_NAME = 'flotilla-logs';

/** Fixes the types that OpenSearch would guess from a day's first line, after which it refuses lines that differ. */
export const TEMPLATE = JSON.stringify({
  index_patterns: INDEX_PREFIXES.map((prefix) => `${prefix}-*`),
  // Each key of any pod's labels and annotations takes two fields.
  settings: { auto_expand_replicas: '0-1', codec: 'best_compression', 'mapping.total_fields.limit': 5000 },
  mappings: {
    date_detection: false,
    properties: {
      '@timestamp': { type: 'date' },
      time: { type: 'date', ignore_malformed: true },
      // One field however many keys it has.
      app: { type: 'flat_object' },
    },
  },
});
