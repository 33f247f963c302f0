import { type JsonObject, listAt } from '../../base/json';
import { builtInKind } from '../../kernel/built-in-apis';
import type { FileSet } from '../../kernel/model';
import { DATA_KINDS } from '../../kernel/protection/kinds';
import { isProtectionPatch } from '../../kernel/protection/post-renderer';
import type { Refuse } from './deployment';

/** For a kustomization, Fleet puts all of a bundle's files on a disk in memory, which takes no other names than these. */
const ODD_NAME = /[^\w.:/-]|\.\./;

/** The kustomization for a chart of the tree. Beside a file of an odd name there can be none, and often none is needed. */
export function kustomizationBeside(
  files: FileSet | undefined,
  kustomization: JsonObject | undefined,
  refuse: Refuse,
): JsonObject | undefined {
  const odd = kustomization && [...(files?.keys() ?? [])].find((path) => ODD_NAME.test(path));
  if (!files || odd === undefined) return kustomization;
  const onlyProtects = !kustomization?.images && listAt(kustomization, 'patches').every(isProtectionPatch);
  if (!onlyProtects || mayHoldData(files)) {
    refuse(
      `patches, or the protection of data, for a chart with the file "${odd}"`,
      'give it a name of letters, digits, "-", "_" and "."',
    );
  }
  return undefined;
}

/** Unless every kind in its templates is spelt out, built in and stateless, and no subchart is out of sight. */
function mayHoldData(files: FileSet): boolean {
  return [...files].some(([path, content]) => {
    const text = Buffer.from(content).toString();
    if (/(^|\/)(Chart|requirements)\.yaml$/.test(path)) return /^dependencies:/m.test(text);
    if (!/(^|\/)templates\//.test(path)) return /(^|\/)charts\/[^/]+\.tgz$/.test(path);
    const kinds = [...text.matchAll(/^\s*"?kind"?:\s*"?([^\s",]*)/gm)].map(([, kind = '']) => kind);
    const isOpaque = kinds.length === 0 && !/\/(_[^/]*|NOTES\.txt)$/.test(path) && text.trim() !== '';
    const isStateless = (kind: string): boolean =>
      Boolean(builtInKind(kind)) && kind !== 'StatefulSet' && !Object.hasOwn(DATA_KINDS, kind);
    return isOpaque || text.includes('flotilla/protect') || !kinds.every(isStateless);
  });
}
