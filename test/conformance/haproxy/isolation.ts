import { join } from 'node:path';
import { shellCommand } from '../../../lib/base/shell';
import { tempFolder } from '../support';
import { runInNamespaces } from '../support/isolation';

export { isIsolated } from '../support/isolation';

export const DNS_ADDRESS = '10.244.0.53';
/** Not the usual one, so that a name that assumes it fails. */
export const CLUSTER_DOMAIN = 'edge.test';

export const TIME_LIMIT_MS = 420_000;

/** Runs a test file again on a network of its own: the controller binds some ports on every address, and leaves haproxy running. */
export function runIsolated(file: string): Promise<string> {
  const resolver = `nameserver ${DNS_ADDRESS}\nsearch default.svc.${CLUSTER_DOMAIN} svc.${CLUSTER_DOMAIN} ${CLUSTER_DOMAIN}\n`;
  const folder = tempFolder([['resolv.conf', resolver]]);
  return runInNamespaces(file, TIME_LIMIT_MS, [
    'ip address add 10.244.0.1/16 dev lo',
    shellCommand('mount', '--bind', join(folder, 'resolv.conf'), '/etc/resolv.conf'),
  ]);
}
