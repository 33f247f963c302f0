import type { SecretFormat } from '../../kernel/secrets/secrets';

/** A Secret that has each part under its own name, for a program that can be told other names. */
export function keyedSecret(description: string, keys: readonly string[]): SecretFormat<string> {
  return {
    description,
    parts: Object.fromEntries(keys.map((key) => [key, {}])),
    keys: Object.fromEntries(keys.map((key) => [key, key])),
    renamable: true,
  };
}
