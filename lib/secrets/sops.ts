import { devNull } from 'node:os';
import { listAt, stringAt } from '../base/json';
import { parseYamlValues } from '../base/yaml/reader';
import { toYaml } from '../base/yaml/writer';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { SecretFile } from '../kernel/secrets/folder';
import { orRefusal, ProgramError, run } from '../review/programs';

/** The Secret comes on standard input, so it is never on disk. No .sops.yaml has a say: its rules are for other files. */
function sops(command: string, input: string, ...options: readonly string[]): Promise<string> {
  return run('sops', ['--config', devNull, command, '--filename-override', 'secret.yaml', ...options], { input });
}

/** The text of the sealed file. Names and keys stay readable, as Flux and a reviewer need them. */
export function encrypt(secret: KubernetesObject, recipients: readonly string[]): Promise<string> {
  return sops('encrypt', toYaml(secret), '--age', recipients.join(','), '--encrypted-regex', '^(data|stringData)$');
}

/** The Secret in a sealed file, or `undefined` when sops cannot open it with the user's keys. */
export async function decrypt({ text, path }: SecretFile): Promise<KubernetesObject | undefined> {
  const opened = await orRefusal(sops('decrypt', text));
  return opened instanceof ProgramError ? undefined : (parseYamlValues(opened, path)[0] as KubernetesObject);
}

export const KEY_ADVICE = "point SOPS_AGE_KEY_FILE at the private key of one of the file's recipients";

export function recipientsOf(sealed: KubernetesObject): string[] {
  return listAt(sealed, 'sops', 'age').flatMap((entry) => stringAt(entry, 'recipient') ?? []);
}
