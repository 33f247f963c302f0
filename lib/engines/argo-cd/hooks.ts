import { type JsonObject, type JsonValue, stringAt, toPointer } from '../../base/json';
import { describeObject, type KubernetesObject } from '../../kernel/kubernetes';
import { referencesOf } from '../../kernel/protection/references';
import type { Objection } from '../engine';
import { SYNC_WAVE } from './names';

const HOOK = 'helm.sh/hook';
/** Starts each of these patches, so that they are not read back as the user's. */
const HEADER = '# Hooks under Argo CD\n';
const DELETE_EVENTS = ['pre-delete', 'post-delete'];
const DATA_KINDS = ['CustomResourceDefinition', 'Namespace', 'PersistentVolume', 'PersistentVolumeClaim'];

function patchOf(target: JsonObject, body: JsonValue): JsonObject {
  return { patch: HEADER + JSON.stringify(body), target };
}

const annotation = (key: string): string => toPointer(['metadata', 'annotations', key]);
/** Without a wave of its own, the hook's weight would be its wave. */
const UNHOOK = [
  { op: 'remove', path: annotation(HOOK) },
  { op: 'add', path: annotation(SYNC_WAVE), value: '0' },
];

export const HOOK_PATCHES: readonly JsonObject[] = [
  // Argo CD would run them for a release that is to be left running, and would look for them in a folder that has gone.
  patchOf(
    { annotationSelector: `${HOOK} in (${DELETE_EVENTS.join()})` },
    { $patch: 'delete', apiVersion: 'v1', kind: 'Any', metadata: { name: 'any' } },
  ),
  // It deletes a hook and makes it again at every sync, so what must last becomes an ordinary object.
  patchOf({ annotationSelector: HOOK, kind: DATA_KINDS.join('|') }, UNHOOK),
  patchOf({ annotationSelector: `${HOOK}=pre-install`, kind: 'Secret' }, UNHOOK),
];

export function isHookPatch(patch: JsonValue): boolean {
  return stringAt(patch, 'patch')?.startsWith(HEADER) ?? false;
}

/** The Helm events for which Argo CD gets an object as a hook, after those patches. */
export function hookEventsOf({ kind, metadata }: KubernetesObject): string[] {
  const text = metadata.annotations?.[HOOK];
  if (text === undefined || DATA_KINDS.includes(kind) || (kind === 'Secret' && text === 'pre-install')) return [];
  return text.split(',').map((event) => event.trim());
}

/** The hooks of one release that Argo CD would wait for without end. */
export function hookObjections(objects: readonly KubernetesObject[]): Objection[] {
  const ordinary = objects.filter((object) => hookEventsOf(object).length === 0);
  const fix = "switch the hook off in the chart's values, or set install.disableHooks on the release";
  return objects.flatMap((object): Objection[] => {
    const events = hookEventsOf(object);
    if (events.length > 1 && events.some((event) => DELETE_EVENTS.includes(event))) {
      const message = 'is a delete hook among other events, so Argo CD could never finish removing the release';
      return [{ object, message, fix }];
    }
    if (!events.some((event) => /^pre-(install|upgrade)$/.test(event))) return [];
    const references = referencesOf(object);
    const needed = ordinary.find(({ kind, metadata }) => references.includes(`${kind}/${metadata.name}`));
    if (!needed) return [];
    const message = `needs ${describeObject(needed)}, but Argo CD runs this hook first, also at the first install`;
    return [{ object, message, fix }];
  });
}
