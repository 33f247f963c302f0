import { execFile } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { promisify } from 'node:util';

export const isIsolated = () =>
  process.env.FLOTILLA_TEST_ISOLATED === '1' && Object.keys(networkInterfaces()).join() === 'lo';

/**
 * Runs a test file again in network, mount and process namespaces of its own, after some shell commands, and gives jest's
 * report. There, a program that binds every address reaches nothing, and no daemon outlives the test.
 */
export async function runInNamespaces(file: string, timeout: number, setUp: readonly string[] = []): Promise<string> {
  const script = ['ip link set lo up', ...setUp, '"$@"', 'true'].join(' && ');
  const namespaces = ['--map-root-user', '--net', '--mount', '--pid', '--mount-proc', '--fork', '--kill-child'];
  const jest = [process.execPath, require.resolve('jest/bin/jest'), '-i', '--verbose', '--runTestsByPath', file];
  const { stderr } = await promisify(execFile)('unshare', [...namespaces, 'sh', '-c', script, 'sh', ...jest], {
    env: { ...process.env, FLOTILLA_TEST_ISOLATED: '1' },
    timeout,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 28,
  });
  return stderr;
}
