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

/** The form of each kind of recipient, by the flag that sops takes it with. */
const RECIPIENTS = {
  '--age': /^age1[a-z0-9]+$/,
  '--kms': /^arn:aws[\w-]*:kms:[\w-]+:\d{12}:(key|alias)\/[\w/-]+$/,
  '--gcp-kms': /^projects\/[\w.:-]+\/locations\/[\w-]+\/keyRings\/[\w-]+\/cryptoKeys\/[\w-]+$/,
  // With its version, or sops would add the newest, and the file would seem to have other recipients.
  '--azure-kv': /^https:\/\/[\w.-]+\/keys\/[\w-]+\/\w+$/,
};

export function flagOf(recipient: string): string | undefined {
  return Object.entries(RECIPIENTS).find(([, form]) => form.test(recipient))?.[0];
}

/** The text of the sealed file. Names and keys stay readable, as Flux and a reviewer need them. */
export function encrypt(secret: KubernetesObject, recipients: readonly string[]): Promise<string> {
  const flags = Object.keys(RECIPIENTS).flatMap((flag) => {
    const own = recipients.filter((recipient) => flagOf(recipient) === flag);
    return own.length > 0 ? [flag, own.join(',')] : [];
  });
  return sops('encrypt', toYaml(secret), ...flags, '--encrypted-regex', '^(data|stringData)$');
}

/** The Secret in a sealed file, or `undefined` when sops cannot open it with the user's keys. */
export async function decrypt({ text, path }: SecretFile): Promise<KubernetesObject | undefined> {
  const opened = await orRefusal(sops('decrypt', text));
  return opened instanceof ProgramError ? undefined : (parseYamlValues(opened, path)[0] as KubernetesObject);
}

export const KEY_ADVICE = "point SOPS_AGE_KEY_FILE at the private key of one of the file's recipients";

export function recipientsOf(sealed: KubernetesObject): string[] {
  const all = (kind: string, ...fields: readonly string[]): string[][] =>
    listAt(sealed, 'sops', kind).map((entry) => fields.map((field) => stringAt(entry, field) ?? ''));
  return [
    ...[all('age', 'recipient'), all('kms', 'arn'), all('gcp_kms', 'resource_id')].flat(2),
    ...all('azure_kv', 'vault_url', 'name', 'version').map(
      ([vault, name, version]) => `${vault}/keys/${name}/${version}`,
    ),
  ];
}
