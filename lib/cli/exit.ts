import { type Diagnostic, formatDiagnostics, isError } from '../base/diagnostics';

export const EXIT = { done: 0, failed: 1, badUsage: 2, destructive: 3 } as const;

/** Takes a command's exit status. */
export type Exit = (status: number) => void;

/** Prints diagnostics to standard error, and gives the exit status that they call for. */
export function conclude(diagnostics: readonly Diagnostic[]): number {
  if (diagnostics.length > 0) console.error(formatDiagnostics(diagnostics));
  return diagnostics.some(isError) ? EXIT.failed : EXIT.done;
}
