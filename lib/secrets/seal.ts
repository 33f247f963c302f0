import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Reporter } from '../core/diagnostics';
import { mapAt, settle } from '../core/json';
import type { KubernetesObject } from '../core/kubernetes';
import { misfitOf, reportAtFile, type SecretFile, secretFileStem, secretId } from '../core/secret-folder';
import { parseYamlValues } from '../core/yaml-reader';
import { Receipts } from './receipts';
import { readRecipients } from './recipients';
import { dataOf, decrypt, encrypt, KEY_ADVICE, recipientsOf } from './sops';
import type { ClusterSecrets, Workspace } from './workspace';

/** kubectl repeats the whole Secret in it, and annotations are not encrypted. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const BASE64 = /^[A-Za-z0-9+/\r\n]*={0,2}\s*$/;

/** Seals what is new or changed, or has other recipients now, and gives the files written. It removes none. */
export async function sealSecrets(workspace: Workspace, force: boolean, report: Reporter): Promise<string[]> {
  const work = workspace.clusters
    .filter(({ chosen, plain, sealed }) => chosen && plain.size + sealed.size > 0)
    .flatMap((cluster) => {
      const recipients = readRecipients(workspace.sealedRoot, cluster.openedBy, report);
      if (!recipients) return [];
      const receipts = new Receipts(cluster.plainFolder);
      const sealer = new Sealer(cluster, recipients, receipts, force, report);
      return [...new Set([...cluster.plain.keys(), ...cluster.sealed.keys()])].map((id) => sealer.seal(id));
    });
  return (await Promise.all(work)).filter((path) => path !== undefined);
}

class Sealer {
  constructor(
    private readonly cluster: ClusterSecrets,
    private readonly recipients: readonly string[],
    private readonly receipts: Receipts,
    private readonly force: boolean,
    private readonly report: Reporter,
  ) {}

  /** The path, if the file had to be written. */
  async seal(id: string): Promise<string | undefined> {
    const [file, sealed] = [this.cluster.plain.get(id), this.cluster.sealed.get(id)];
    if (!file || !this.maySeal(file)) return sealed && this.rekey(sealed);
    const plain = essenceOf(file.secret);
    if (!sealed)
      return this.replace(plain, join(this.cluster.sealedFolder, `${secretFileStem(plain.metadata)}.sops.yaml`));

    const unchanged = this.receipts.unchanged(id, plain, sealed.secret);
    if (unchanged.sealed)
      return unchanged.plain && this.hasRecipients(sealed) ? undefined : this.replace(plain, sealed.path);
    const opened = await decrypt(sealed);
    if (opened && isDeepStrictEqual(essenceOf(opened), plain)) {
      if (!this.hasRecipients(sealed)) return this.replace(plain, sealed.path);
      this.receipts.note(id, plain, sealed.secret);
      return undefined;
    }
    if (this.force || (opened && !unchanged.plain)) return this.replace(plain, sealed.path);
    if (unchanged.plain) {
      // Sealing our copy would undo a colleague's rotation.
      this.warn(file, `is older than ${sealed.path}, which is kept`, 'remove this copy, or pass --force to seal it');
      return this.rekey(sealed);
    }
    const fix = `${KEY_ADVICE}, or pass --force to replace it`;
    reportAtFile(sealed.path, this.report, `cannot be opened, so it is not known whether ${file.path} differs`, fix);
    return undefined;
  }

  private maySeal(file: SecretFile): boolean {
    const { id, path, secret } = file;
    const record = this.cluster.required.find((one) => secretId(one) === id);
    if (
      record?.bootstrap ||
      record?.from === 'external-secrets' ||
      Object.keys(dataOf(secret)).some((key) => key.endsWith('.agekey'))
    ) {
      const reason =
        record?.from === 'external-secrets' ? 'External Secrets makes it' : 'Flux needs it to read the tree';
      this.warn(file, `Secret ${id} is not sealed, since ${reason}`);
      return false;
    }
    const [raw] =
      Object.entries(mapAt(secret, 'data')).find(
        ([, value]) => !BASE64.test(String(value)) || String(value).replace(/\s/g, '').length % 4 > 0,
      ) ?? [];
    const problem =
      raw === undefined
        ? record && misfitOf(secret, record)
        : `has no base64 in data.${raw}; text goes under stringData`;
    if (problem) reportAtFile(path, this.report, `Secret ${id} ${problem}`);
    return !problem;
  }

  private hasRecipients({ secret }: SecretFile): boolean {
    return isDeepStrictEqual(recipientsOf(secret).sort(), this.recipients);
  }

  /** Encrypts anew rather than only wrapping the old data key, which a removed recipient has seen. */
  private async rekey(sealed: SecretFile): Promise<string | undefined> {
    if (this.hasRecipients(sealed)) return undefined;
    const opened = await decrypt(sealed);
    if (opened) await this.write(opened, sealed.path);
    else reportAtFile(sealed.path, this.report, 'is sealed to other recipients, and cannot be opened', KEY_ADVICE);
    return opened && sealed.path;
  }

  private async replace(plain: KubernetesObject, path: string): Promise<string> {
    const id = secretId(plain.metadata);
    this.receipts.note(id, plain, await this.write(plain, path));
    for (const [key, value] of Object.entries(dataOf(plain))) {
      // An editor ends a file with one. Only an htpasswd file, under `auth`, is one word and read by lines.
      if (key === 'auth' || !/^\S+\r?\n$/.test(Buffer.from(value, 'base64').toString())) continue;
      const message = `${key} of Secret ${id} ends in a line break, which a program takes for part of the value`;
      this.warn({ path }, message, 'save the value with printf %s, and seal it again');
    }
    return path;
  }

  /** By a rename, since the old file may be the only copy. */
  private async write(secret: KubernetesObject, path: string): Promise<KubernetesObject> {
    const text = await encrypt(secret, this.recipients);
    const draft = join(dirname(path), `.${basename(path)}.new`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text);
    renameSync(draft, path);
    return parseYamlValues(text, path)[0] as KubernetesObject;
  }

  private warn({ path }: Pick<SecretFile, 'path'>, message: string, fix?: string): void {
    this.report.forward({ severity: 'warning', source: path, message, fix });
  }
}

/** What a Secret means, however it was written and whatever an API server added to it. */
function essenceOf(secret: KubernetesObject): KubernetesObject {
  const { name, namespace, labels } = secret.metadata;
  const { [LAST_APPLIED]: _applied, ...others } = secret.metadata.annotations ?? {};
  return settle({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace, labels, annotations: Object.keys(others).length > 0 ? others : undefined },
    type: secret.type ?? 'Opaque',
    immutable: secret.immutable,
    data: dataOf(secret),
  }) as KubernetesObject;
}
