import type { Reporter } from '../base/diagnostics';
import { mapAt } from '../base/json';
import type { SecretRecord } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import { misfitOf, reportAtFile, type SecretFile, secretId, secretKeys } from '../kernel/secrets/folder';
import { valuesOf } from './content';

/** Whether a Secret in the clear is to be sealed; if not, it reports why. */
export function maySeal(
  { id, path, secret }: SecretFile,
  required: readonly SecretRecord[],
  report: Reporter,
): boolean {
  const record = required.find((one) => secretId(one) === id);
  const reason = reasonToLeave(secret, record);
  if (reason) {
    report.forward({ severity: 'warning', source: path, message: `Secret ${id} is not sealed, since ${reason}` });
    return false;
  }
  const problem = encodingProblemOf(secret) ?? (record && misfitOf(secret, record));
  if (problem) reportAtFile(path, report, `Secret ${id} ${problem}`);
  return !problem;
}

/** An editor ends a file with one. Only an htpasswd file, under `auth`, is one word and read by lines. */
export function warnOfLineBreaks({ id, path, secret }: SecretFile, report: Reporter): void {
  for (const [key, value] of valuesOf(secret)) {
    if (key === 'auth' || !/^\S+\r?\n$/.test(value.toString())) continue;
    const message = `${key} of Secret ${id} ends in a line break, which a program takes for part of the value`;
    report.forward({
      severity: 'warning',
      source: path,
      message,
      fix: 'save the value with printf %s, and seal it again',
    });
  }
}

function reasonToLeave(secret: KubernetesObject, record: SecretRecord | undefined): string | undefined {
  if (record?.from === 'external-secrets') return 'External Secrets makes it';
  const isKey = record?.bootstrap || secretKeys(secret).some((key) => key.endsWith('.agekey'));
  return isKey ? 'Flux needs it to read the tree' : undefined;
}

/** Node decodes any text as base64, by dropping what is not, so it has to come back the same. */
function encodingProblemOf(secret: KubernetesObject): string | undefined {
  const isBase64 = (text: string): boolean =>
    Buffer.from(text, 'base64').toString('base64') === text.replace(/\s/g, '');
  const [key] = Object.entries(mapAt(secret, 'data')).find(([, value]) => !isBase64(String(value))) ?? [];
  return key === undefined ? undefined : `has no base64 in data.${key}; text goes under stringData`;
}
