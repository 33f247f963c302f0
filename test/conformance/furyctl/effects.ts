import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { ConfigError } from '../../../lib/base/diagnostics';
import { toYaml } from '../../../lib/base/yaml/writer';
import { ACCOUNT, saved, synthFile } from '../../support/furyctl';
import { type FieldRow, rowOf } from './field-tables';
import { FILES, samplesFor, withLeaf } from './settings';
import { type Leaf, nameOf } from './upstream-schema';

/** They only say what the file is. */
const HEADER = /^\.(apiVersion|kind)$/;

/** Every other value of these is refused: the issuer's one type, and the name by which a release finds its repository. */
const ONE_VALUE = /\.(clusterIssuer\.type|repositories\[\]\.name)$/;

type OutputOf = (file: any) => Promise<string | undefined>;

/** Gives a hash of a file's tree and secrets, or `undefined` for a file that is refused. */
export function outputs(): OutputOf {
  const path = saved('', FILES);
  const known = new Map<string, string | undefined>();
  return async (file) => {
    const text = toYaml(file);
    if (known.has(text)) return known.get(text);
    writeFileSync(path, text);
    try {
      const { files, model } = await synthFile(path, { awsAccount: ACCOUNT });
      const output = JSON.stringify([[...files], model.literalSecrets]);
      known.set(text, createHash('sha256').update(output).digest('hex'));
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      known.set(text, undefined);
    }
    return known.get(text);
  };
}

/** The leaves that are refused, or whose effect is not what their row says. */
export async function wrongEffects(
  leaves: readonly Leaf[],
  rows: readonly FieldRow[],
  settingsFor: (leaf: readonly string[]) => any[],
  outputOf: OutputOf,
): Promise<string[]> {
  const wrong: string[] = [];
  for (const leaf of leaves) {
    const name = nameOf(leaf.path);
    let [accepted, changes] = [false, false];
    for (const file of settingsFor(leaf.path)) {
      const seen = new Set<string | undefined>();
      for (const value of samplesFor(name, leaf.schema)) seen.add(await outputOf(withLeaf(file, leaf.path, value)));
      if (ONE_VALUE.test(name)) seen.add((await outputOf(withLeaf(file, leaf.path, undefined))) ?? 'refused');
      seen.delete(undefined);
      accepted ||= [...seen].some((output) => output !== 'refused');
      changes = seen.size > 1;
      if (changes) break;
    }
    const idle = HEADER.test(name) || /^No effect/.test(rowOf(rows, name)?.verdict ?? '');
    if (!accepted || changes === idle)
      wrong.push(`${name}: ${accepted ? (changes ? 'has an effect' : 'has no effect') : 'is refused'}`);
  }
  return wrong;
}
