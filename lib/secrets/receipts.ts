import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringAt } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import { writePrivate } from './private-files';

/** What a Secret and its sealed file were when they last agreed. */
interface Receipt {
  readonly plain: string;
  readonly sealed: string;
}

/**
 * Tells without a private key which side has changed since. A digest lets a guess be tested, so the receipts stay in the
 * ignored folder, beside the values themselves.
 */
export class Receipts {
  private readonly path: string;
  private readonly receipts: Map<string, Receipt>;

  constructor(folder: string) {
    this.path = join(folder, '.sealed');
    const lines = existsSync(this.path) ? readFileSync(this.path, 'utf8').split('\n').filter(Boolean) : [];
    this.receipts = new Map(
      lines.map((line) => line.split(' ')).map(([id = '', plain = '', sealed = '']) => [id, { plain, sealed }]),
    );
  }

  /** Which sides are as they were; neither, when there is no receipt. */
  unchanged(id: string, plain: KubernetesObject, sealed: KubernetesObject): Record<keyof Receipt, boolean> {
    const [then, now] = [this.receipts.get(id), receiptOf(plain, sealed)];
    return { plain: then?.plain === now.plain, sealed: then?.sealed === now.sealed };
  }

  note(id: string, plain: KubernetesObject, sealed: KubernetesObject): void {
    this.receipts.set(id, receiptOf(plain, sealed));
    const lines = [...this.receipts].map(([key, receipt]) => `${key} ${receipt.plain} ${receipt.sealed}\n`);
    writePrivate(this.path, lines.join(''), 'w');
  }
}

function receiptOf(plain: KubernetesObject, sealed: KubernetesObject): Receipt {
  return {
    plain: createHash('sha256').update(JSON.stringify(plain)).digest('hex'),
    sealed: stringAt(sealed, 'sops', 'mac') ?? '',
  };
}
