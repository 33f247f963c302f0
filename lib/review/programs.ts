import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { ConfigError } from '../base/diagnostics';

const limit = pLimit(availableParallelism());
const TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

/** A program ran and refused its input. The message is what it said. */
export class ProgramError extends Error {
  override readonly name = 'ProgramError';
}

export interface RunOptions {
  readonly input?: string;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
}

/** A program's standard output. No shell is involved, and at most one program runs per processor. */
export function run(program: string, args: readonly string[], options: RunOptions = {}): Promise<string> {
  const settings = {
    cwd: options.cwd,
    // helm and kustomize live for a moment, and by default spend a third of it collecting garbage.
    env: { GOGC: '400', ...process.env, ...options.env },
    timeout: TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
  };
  return limit(
    () =>
      new Promise<string>((resolve, reject) => {
        const child = execFile(program, args, settings, (error, stdout, stderr) => {
          if (!error) resolve(stdout);
          else if (error.code === 'ENOENT') reject(notInstalled(program));
          else reject(new ProgramError(complaint(stderr) || `${program} ended with ${error.signal ?? error.code}`));
        });
        // A program that fails early closes its input; its exit status tells why.
        child.stdin?.on('error', () => {}).end(options.input);
      }),
  );
}

/** The result, or the program's refusal as a value. */
export async function orRefusal<T>(work: Promise<T>): Promise<T | ProgramError> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ProgramError) return error;
    throw error;
  }
}

function notInstalled(program: string): ConfigError {
  return new ConfigError([{ severity: 'error', message: `${program} is not on PATH`, fix: `install ${program}` }]);
}

/** Helm prints warnings before its error and advice about its own flags after it. */
function complaint(stderr: string): string {
  return stderr
    .slice(Math.max(0, stderr.search(/^Error: /m)))
    .replace(/^Error: |Use --debug flag.*/g, '')
    .trim();
}
