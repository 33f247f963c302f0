import type { Reporter } from '../base/diagnostics';

/** A patch that cannot be applied. The message names fields, never their values, which may be secret. */
export class PatchError extends Error {
  override readonly name = 'PatchError';

  constructor(
    message: string,
    readonly fix?: string,
  ) {
    super(message);
  }
}

/** The result of an action, or `undefined` after reporting the `PatchError` that it threw. */
export function reportingPatchErrors<T>(report: Reporter, action: () => T, subject?: string): T | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof PatchError)) throw error;
    report.error(subject ? `${subject}: ${error.message}` : error.message, error.fix);
    return undefined;
  }
}
