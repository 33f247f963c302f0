import { isUtf8 } from 'node:buffer';
import { listAt, SILENT, stringAt } from '../addon';
import type { OwnKustomization } from '../rancher/own-kustomization';
import type { Kustomization } from './kustomization';
import { holdsSecret } from './local-chart';

/** What is carried over exactly when a kustomization is split into objects and a post-renderer. */
const SPLIT_EXACTLY =
  `apiVersion kind metadata resources bases configMapGenerator secretGenerator generatorOptions sortOptions
  patches patchesStrategicMerge patchesJson6902 images replicas namespace`.split(/\s+/);

/**
 * A kustomization as Rancher Fleet is to run it, if we cannot do exactly the same. One that has a Secret or a binary
 * file is not passed on, since its files are committed, and as text.
 */
export function ownKustomization(
  kustomization: Kustomization,
  hasChart: boolean,
  commitSecrets = false,
): OwnKustomization | undefined {
  const { folder, dir, used, remotes } = kustomization;
  const { fields } = kustomization.top;
  const merges = listAt(fields, 'configMapGenerator').some(
    (one) => (stringAt(one, 'behavior') ?? 'create') !== 'create',
  );
  const splits = !merges && Object.keys(fields).every((field) => !fields[field] || SPLIT_EXACTLY.includes(field));
  if (remotes.length === 0 && (splits || !hasChart)) return undefined;
  const contents = [...used].sort().map((file) => [file, folder.bytes(file, SILENT) ?? Buffer.of()] as const);
  const isSecret = (text: string, file: string): boolean =>
    holdsSecret(text, file) || /^[\s"{]*(secretGenerator|kind"?: *"?SecretGenerator)/im.test(text);
  if (contents.some(([file, bytes]) => !isUtf8(bytes) || (!commitSecrets && isSecret(bytes.toString(), file))))
    return undefined;
  return { dir, files: Object.fromEntries(contents.map(([file, bytes]) => [file, bytes.toString()])) };
}
