import { join } from 'node:path';
import { shellCommand } from '../base/shell';
import type { SecretRecord } from '../kernel/inventory';
import { misfitOf, secretFileStem, secretId, secretKeys } from '../kernel/secrets/folder';
import { usersProblem } from '../kit/web/users';
import { UI_PASSWORD } from './generate-users';
import { canBeGenerated } from './random';
import type { ClusterSecrets, Workspace } from './workspace';

/** A Secret of a cluster, and where it comes from. It holds no value. */
export interface ListedSecret
  extends Pick<SecretRecord, 'namespace' | 'name' | 'type' | 'keys' | 'description' | 'field'> {
  readonly cluster: string;
  /** `file` is in the clear on this machine. `generate` and `manual` have no file yet. */
  readonly source: 'external-secrets' | 'sealed' | 'file' | 'generate' | 'manual';
  readonly file?: string;
  /** How the file differs from what is needed. */
  readonly problem?: string;
  /** The command that makes it. */
  readonly command?: string;
}

/** What the chosen clusters need, and after that the Secrets that have a file and that nothing of ours asks for. */
export function listSecrets({ clusters }: Workspace): ListedSecret[] {
  return clusters
    .filter(({ chosen }) => chosen)
    .flatMap((cluster) => {
      const others = new Map([...cluster.plain, ...cluster.sealed]);
      for (const record of cluster.required) others.delete(secretId(record));
      const unasked = [...others.values()].map(({ secret }): SecretRecord => {
        const { namespace = '', name } = secret.metadata;
        const isPassword = secretId(secret.metadata) === secretId(UI_PASSWORD);
        const description = isPassword ? "The UIs' generated user and password" : 'Not in the inventory';
        return { namespace, name, keys: secretKeys(secret), description, from: 'user' };
      });
      return [...cluster.required, ...unasked].map((record) => {
        const { namespace, name, type, keys, description, field } = record;
        return { cluster: cluster.name, namespace, name, type, keys, description, field, ...originOf(cluster, record) };
      });
    });
}

function originOf(
  cluster: ClusterSecrets,
  record: SecretRecord,
): Pick<ListedSecret, 'source' | 'file' | 'problem' | 'command'> {
  if (record.from === 'external-secrets') return { source: record.from };
  const sealed = cluster.sealed.get(secretId(record));
  const file = sealed ?? cluster.plain.get(secretId(record));
  if (file)
    return {
      source: sealed ? 'sealed' : 'file',
      file: file.path,
      problem: misfitOf(file.secret, record) ?? (sealed ? undefined : usersProblem(file.secret, record)),
    };
  if (canBeGenerated(record)) return { source: 'generate' };
  const { namespace, name, type = 'Opaque', keys } = record;
  const create = shellCommand(
    ...['kubectl', 'create', 'secret', 'generic', name, '--namespace', namespace],
    ...(type === 'Opaque' ? [] : ['--type', type]),
    ...(keys.length > 0 ? keys : ['KEY']).map((key) => `--from-file=${key}=FILE`),
  );
  const path = shellCommand(join(cluster.plainFolder, `${secretFileStem(record)}.yaml`));
  return { source: 'manual', command: record.bootstrap ? create : `${create} --dry-run=client -o yaml > ${path}` };
}

export function formatList(secrets: readonly ListedSecret[]): string {
  if (secrets.length === 0) return 'No Secret is needed.';
  const lines = secrets.flatMap((secret, index) => [
    ...(secrets[index - 1]?.cluster === secret.cluster ? [] : [`${index > 0 ? '\n' : ''}cluster ${secret.cluster}`]),
    `  ${secretId(secret)}${secret.keys.length > 0 ? `: ${secret.keys.join(', ')}` : ''}`,
    `    ${secret.description}${secret.field ? ` (${secret.field})` : ''}`,
    `    ${describeOrigin(secret)}${secret.problem ? `, which ${secret.problem}` : ''}`,
  ]);
  const note = '\nRun flotilla secrets generate before you save one: it makes the folders, and has git ignore them.';
  return [...lines, ...(secrets.some(({ command }) => command?.includes(' > ')) ? [note] : [])].join('\n');
}

function describeOrigin({ source, file, command }: ListedSecret): string {
  return {
    'external-secrets': 'from External Secrets',
    sealed: `sealed in ${file}`,
    file: `to apply or seal from ${file}`,
    generate: 'to make with: flotilla secrets generate',
    manual: `to make with: ${command}`,
  }[source];
}
