import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Reporter } from '../base/diagnostics';
import { parseYamlValues } from '../base/yaml/reader';
import type { KubernetesObject } from '../kernel/kubernetes';
import { reportAtFile, type SecretFile, secretFileStem } from '../kernel/secrets/folder';
import { essenceOf } from './content';
import { Receipts } from './receipts';
import { readRecipients } from './recipients';
import { maySeal, warnOfLineBreaks } from './seal-checks';
import { decrypt, encrypt, KEY_ADVICE, recipientsOf } from './sops';
import type { ClusterSecrets, Workspace } from './workspace';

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
    if (!file || !maySeal(file, this.cluster.required, this.report)) return sealed && this.rekey(sealed);
    const plain = essenceOf(file.secret);
    if (!sealed)
      return this.replace(file, join(this.cluster.sealedFolder, `${secretFileStem(plain.metadata)}.sops.yaml`));

    const unchanged = this.receipts.unchanged(id, plain, sealed.secret);
    if (unchanged.sealed)
      return unchanged.plain && this.hasRecipients(sealed) ? undefined : this.replace(file, sealed.path);
    const opened = await decrypt(sealed);
    if (opened && isDeepStrictEqual(essenceOf(opened), plain)) {
      if (!this.hasRecipients(sealed)) return this.replace(file, sealed.path);
      this.receipts.note(id, plain, sealed.secret);
      return undefined;
    }
    if (this.force || (opened && !unchanged.plain)) return this.replace(file, sealed.path);
    if (unchanged.plain) {
      // Sealing our copy would undo a colleague's rotation.
      const [message, fix] = [
        `is older than ${sealed.path}, which is kept`,
        'remove this copy, or pass --force to seal it',
      ];
      this.report.forward({ severity: 'warning', source: file.path, message, fix });
      return this.rekey(sealed);
    }
    const fix = `${KEY_ADVICE}, or pass --force to replace it`;
    reportAtFile(sealed.path, this.report, `cannot be opened, so it is not known whether ${file.path} differs`, fix);
    return undefined;
  }

  private hasRecipients({ secret }: SecretFile): boolean {
    return isDeepStrictEqual(recipientsOf(secret).sort(), this.recipients);
  }

  /** Encrypts with a new data key, because a removed recipient has seen the old one. */
  private async rekey(sealed: SecretFile): Promise<string | undefined> {
    if (this.hasRecipients(sealed)) return undefined;
    const opened = await decrypt(sealed);
    if (opened) await this.write(opened, sealed.path);
    else reportAtFile(sealed.path, this.report, 'is sealed to other recipients, and cannot be opened', KEY_ADVICE);
    return opened && sealed.path;
  }

  private async replace(file: SecretFile, path: string): Promise<string> {
    const plain = essenceOf(file.secret);
    this.receipts.note(file.id, plain, await this.write(plain, path));
    warnOfLineBreaks(file, this.report);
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
}
