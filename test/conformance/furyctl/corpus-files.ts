import { readdirSync } from 'node:fs';
import { dataPath } from '../support';

/** Each of the vendor's files, of every kind, by the name of its folder. */
export function corpusFiles(): [name: string, path: string][] {
  return ['kfd', 'kfd-kinds'].flatMap((corpus) =>
    readdirSync(dataPath('corpus', corpus), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }): [string, string] => [name, dataPath('corpus', corpus, name, 'furyctl.yaml')]),
  );
}

/** A secret that is long enough to be told from other text. */
export const SECRET =
  /^\s*(?:password|secretAccessKey|bindPW|clientSecret|sessionSecurityKey|\w+_SECRET|SIGNING_KEY): "?([^"\n]{12,}?)"?$/gm;
