import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reporter } from '../base/diagnostics';
import { shellCommand } from '../base/shell';
import { readText } from '../base/user-files';
import { reportAtFile } from '../kernel/secrets/folder';
import { flagOf } from './sops';

const FILE = 'recipients.txt';

/** The public keys of a cluster, and those that every cluster shares; `undefined` after reporting what is wrong. */
export function readRecipients(root: string, cluster: string, report: Reporter): string[] | undefined {
  const own = join(root, cluster, FILE);
  const [keys, shared] = [keysIn(own, report), keysIn(join(root, FILE), report)];
  if (keys?.length === 0) {
    const command = `${shellCommand('age-keygen', '-y', `${cluster}.agekey`)} > ${shellCommand(own)}`;
    reportAtFile(own, report, `must hold the public age key of cluster ${cluster}, or its KMS key`, command);
    return undefined;
  }
  return keys && shared && [...new Set([...keys, ...shared])].sort();
}

/** The format is age's own: a key a line, and comments. */
function keysIn(path: string, report: Reporter): string[] | undefined {
  const text = existsSync(path) ? readText(path, report) : '';
  const lines = text?.split('\n').map((line) => line.replace(/#.*/, '').trim());
  const bad = lines?.findIndex((line) => line !== '' && flagOf(line) === undefined) ?? -1;
  if (bad < 0) return lines?.filter(Boolean);
  const message = lines?.[bad]?.startsWith('AGE-SECRET-KEY')
    ? 'is a private key, which must never be committed'
    : 'is neither a public age key, which starts with age1, nor the full name of a KMS key';
  reportAtFile(`${path}:${bad + 1}`, report, message, 'age-keygen -y prints the public key of a key file');
  return undefined;
}
