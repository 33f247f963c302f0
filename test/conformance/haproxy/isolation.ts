import { execFile } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tempFolder } from '../support';

export const DNS_ADDRESS = '10.244.0.53';
/** Not the usual one, so that a name that assumes it fails. */
export const CLUSTER_DOMAIN = 'edge.test';

export const TIME_LIMIT_MS = 420_000;

export const isIsolated = () =>
  process.env.FLOTILLA_TEST_ISOLATED === '1' && Object.keys(networkInterfaces()).join() === 'lo';

/**
 * Runs a test file again in network, mount and process namespaces of its own. The controller binds some ports on every
 * address and leaves haproxy running as a daemon: there, neither reaches or outlives the test.
 */
export async function runIsolated(file: string): Promise<string> {
  const resolver = `nameserver ${DNS_ADDRESS}\nsearch default.svc.${CLUSTER_DOMAIN} svc.${CLUSTER_DOMAIN} ${CLUSTER_DOMAIN}\n`;
  const folder = tempFolder([['resolv.conf', resolver]]);
  const script = [
    'ip link set lo up',
    'ip address add 10.244.0.1/16 dev lo',
    'mount --bind "$0" /etc/resolv.conf',
    '"$@"',
    'true',
  ].join(' && ');
  const namespaces = ['--map-root-user', '--net', '--mount', '--pid', '--mount-proc', '--fork', '--kill-child'];
  const jest = [process.execPath, require.resolve('jest/bin/jest'), '-i', '--verbose', '--runTestsByPath', file];
  const { stderr } = await promisify(execFile)(
    'unshare',
    [...namespaces, 'sh', '-c', script, join(folder, 'resolv.conf'), ...jest],
    { env: { ...process.env, FLOTILLA_TEST_ISOLATED: '1' }, timeout: TIME_LIMIT_MS, killSignal: 'SIGKILL' },
  );
  return stderr;
}
