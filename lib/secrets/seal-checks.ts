import type { Reporter } from '../base/diagnostics';
import { mapAt } from '../base/json';
import type { SecretRecord } from '../kernel/inventory';
import type { KubernetesObject } from '../kernel/kubernetes';
import { misfitOf, reportAtFile, type SecretFile, secretId, secretKeys, valuesOf } from '../kernel/secrets/folder';
import { isHash, usersProblem } from '../kit/web/users';
import type { Workspace } from './workspace';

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
  const problem = encodingProblemOf(secret) ?? (record && (misfitOf(secret, record) ?? usersProblem(secret, record)));
  if (problem) reportAtFile(path, report, `Secret ${id} ${problem}`);
  return !problem;
}

/** An editor ends a file with one. Only a password hash and an htpasswd file, under `auth`, are read by lines. */
export function warnOfLineBreaks({ id, path, secret }: SecretFile, report: Reporter): void {
  for (const [key, value] of valuesOf(secret)) {
    if (key === 'auth' || isHash(value.toString()) || !/^\S+\r?\n$/.test(value.toString())) continue;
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
  return isKey ? 'the engine needs it to read the tree' : undefined;
}

/** Node decodes any text as base64, by dropping what is not, so it has to come back the same. */
function encodingProblemOf(secret: KubernetesObject): string | undefined {
  const isBase64 = (text: string): boolean =>
    Buffer.from(text, 'base64').toString('base64') === text.replace(/\s/g, '');
  const [key] = Object.entries(mapAt(secret, 'data')).find(([, value]) => !isBase64(String(value))) ?? [];
  return key === undefined ? undefined : `has no base64 in data.${key}; text goes under stringData`;
}

/** Reports each Secret of basic auth in the secrets folder that is malformed. */
export function refuseMalformedUsers({ clusters }: Workspace, report: Reporter): void {
  for (const { required, plain } of clusters.filter(({ chosen }) => chosen)) {
    for (const record of required) {
      const file = plain.get(secretId(record));
      const problem = file && usersProblem(file.secret, record);
      if (file && problem) reportAtFile(file.path, report, `Secret ${file.id} ${problem}`);
    }
  }
}
