import { ConfigError } from '../base/diagnostics';

export const RESYNTHESIZE = 'synthesize the tree again';

/** The error for a file of a tree that is not as synth wrote it. */
export function brokenTree(source: string, message: string, fix = RESYNTHESIZE): ConfigError {
  return new ConfigError([{ severity: 'error', source, message, fix }]);
}
