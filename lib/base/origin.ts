import type { JsonValue } from './json';

/** Where one value of a cluster's props came from. */
export interface Origin {
  /** A dotted path, such as `modules.monitoring.type`. */
  readonly field: string;
  /** `null` if the layer took the value away. What holds a secret is replaced by `<secret>`. */
  readonly value: JsonValue;
  readonly layer: string;
  /** The earlier layers that set it too. */
  readonly overrides: readonly string[];
}

/** Origins as the command line shows them, one a line. */
export function formatOrigins(origins: readonly Origin[]): string {
  return origins
    .map(({ field, value, layer, overrides }) => {
      const over = overrides.length > 0 ? `, over ${overrides.join(' and ')}` : '';
      return `${field}: ${JSON.stringify(value)} (${layer}${over})`;
    })
    .join('\n');
}
