import { FleetApp, type FleetAppProps } from '../../lib';
import { ConfigError, formatDiagnostics } from '../../lib/base/diagnostics';
import { run } from '../../lib/cli/program';

function capture() {
  const printed = { stdout: '', stderr: '' };
  const into = (stream: keyof typeof printed, end: string) => (text: unknown) => {
    // Whether a run is long enough for these depends on the machine.
    if (!String(text).startsWith('progress: ')) printed[stream] += `${text}${end}`;
    return true;
  };
  const spies = [
    jest.spyOn(console, 'log').mockImplementation(into('stdout', '\n')),
    jest.spyOn(console, 'error').mockImplementation(into('stderr', '\n')),
    jest.spyOn(process.stdout, 'write').mockImplementation(into('stdout', '')),
    jest.spyOn(process.stderr, 'write').mockImplementation(into('stderr', '')),
  ];
  const end = () => {
    for (const spy of spies) spy.mockRestore();
  };
  return { printed, end };
}

/** Runs the command line in this process. */
export async function flotilla(...args: string[]) {
  const { printed, end } = capture();
  try {
    // A diff would pull charts from their repositories, so it renders only when it is told to stay offline.
    const isOffline = args[0] !== 'diff' || args.includes('--offline');
    const status = await run(isOffline ? args : [...args, '--no-render']);
    return { status, ...printed };
  } finally {
    end();
  }
}

/** Runs an app against the disk, as main.ts would. */
export function synthTo(outdir: string, build: (app: FleetApp) => void, props: FleetAppProps = {}) {
  const { printed, end } = capture();
  try {
    const app = new FleetApp({ ...props, outdir });
    build(app);
    app.synth();
    return { status: 0, ...printed };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { status: 1, ...printed, stderr: `${printed.stderr}${error.message}\n` };
  } finally {
    end();
  }
}

/** What the user is told about input that is refused. */
export function refusal(action: () => unknown): string {
  try {
    action();
  } catch (error) {
    if (error instanceof ConfigError) return formatDiagnostics(error.diagnostics);
    throw error;
  }
  throw new Error('The input was accepted');
}
