import type { Construct } from 'constructs';
import type { Reporter } from '../../base/diagnostics';
import type { JsonValue } from '../../base/json';
import { requireSecret } from '../../kernel/secrets/secrets';

export interface NamedSecretsUse {
  readonly namespace: string;
  readonly description: string;
  /** At the free-form field. */
  readonly report: Reporter;
}

/** Finds `{ name, key }` references in a user's part of a custom resource, and lists those Secrets as required. */
export function requireNamedSecrets(scope: Construct, data: JsonValue | undefined, use: NamedSecretsUse): void {
  if (typeof data !== 'object' || data === null) return;
  const { namespace, description, report } = use;
  if ('name' in data && typeof data.name === 'string' && typeof data.key === 'string' && data.optional !== true) {
    const field = report.recordedField;
    requireSecret(scope, { namespace, name: data.name, keys: [data.key], description, field, from: 'user' });
  }
  for (const [key, item] of Object.entries(data)) {
    if (!key.startsWith('configMap')) requireNamedSecrets(scope, item, use);
  }
}
