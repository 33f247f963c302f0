import { type JsonObject, type JsonValue, listAt, stringAt, toPointer } from '../../base/json';
import { KEEP_ON_UNINSTALL } from '../kubernetes';
import { DATA_KINDS, STATELESS_GROUPS } from './kinds';
import { HELM_POLICY, PROTECT, type ProtectionRule, RETAIN_CLAIMS } from './marks';

/** Starts each of our patches, so that review can tell them from the user's. */
const HEADER = '# Data protection\n';

function patchOf(target: JsonObject, body: JsonValue): JsonObject {
  return { patch: HEADER + JSON.stringify(body), target };
}

/** A protection patch that sets annotations. With a target, kustomize ignores the patch's own kind and name. */
export function annotating(target: JsonObject, annotations: JsonObject): JsonObject {
  return patchOf(target, { apiVersion: 'v1', kind: 'Any', metadata: { name: 'any', annotations } });
}

/** A JSON patch, since in a merge patch with a target kustomize turns `null` into the text "null". */
function removing(target: JsonObject, ...annotations: readonly string[]): JsonObject {
  return patchOf(
    target,
    annotations.map((key) => ({ op: 'remove', path: toPointer(['metadata', 'annotations', key]) })),
  );
}

function literal(text: string): string {
  // kustomize takes an empty pattern for "any".
  return text === '' ? '()' : text.replace(/[^\w:-]/g, '\\$&');
}

/** A target cannot say "every group but these", so all are marked and the stateless ones are then unmarked. */
const CUSTOM_RESOURCES = [
  annotating(
    { annotationSelector: `!${PROTECT},${HELM_POLICY}!=keep`, group: '.+\\..+' },
    { [PROTECT]: 'default', ...KEEP_ON_UNINSTALL },
  ),
  removing(
    { annotationSelector: `${PROTECT}=default`, group: STATELESS_GROUPS.map(literal).join('|') },
    PROTECT,
    HELM_POLICY,
  ),
];

const ALWAYS = [
  annotating(
    { annotationSelector: `${PROTECT}!=false,${HELM_POLICY}!=keep`, kind: Object.keys(DATA_KINDS).join('|') },
    KEEP_ON_UNINSTALL,
  ),
  annotating({ annotationSelector: `${PROTECT}=true` }, KEEP_ON_UNINSTALL),
  // A JSON patch, since a merge patch would also rewrite the lists of the pod template.
  patchOf({ annotationSelector: `${PROTECT}!=false`, group: 'apps', kind: 'StatefulSet' }, [
    { op: 'add', path: '/spec/persistentVolumeClaimRetentionPolicy', value: RETAIN_CLAIMS },
  ]),
];

/** The post-renderer that marks what holds data inside a chart, so that no upgrade, rollback or uninstall deletes it. */
export function protectionRenderer(
  namespace: string,
  rules: readonly ProtectionRule[],
  customResources: boolean,
): JsonObject {
  const chosen = rules
    // The namespace is not part of the target, because many charts leave it out of their objects.
    .filter((rule) => (rule.namespace ?? namespace) === namespace)
    .map(({ kind, group, name, protects }) =>
      annotating(
        {
          annotationSelector: `!${PROTECT}`,
          ...(group !== undefined && { group: literal(group) }),
          kind: literal(kind),
          ...(name !== undefined && { name: literal(name) }),
        },
        { [PROTECT]: String(protects) },
      ),
    );
  if (rules.some(({ protects }) => !protects)) {
    chosen.push(removing({ annotationSelector: `${PROTECT}=false,${HELM_POLICY}=keep` }, HELM_POLICY));
  }
  return { kustomize: { patches: [...chosen, ...(customResources ? CUSTOM_RESOURCES : []), ...ALWAYS] } };
}

export function isProtectionPatch(patch: JsonValue): boolean {
  return stringAt(patch, 'patch')?.startsWith(HEADER) ?? false;
}

export function isProtectionRenderer(renderer: JsonValue): boolean {
  const patches = listAt(renderer, 'kustomize', 'patches');
  return patches.length > 0 && patches.every(isProtectionPatch);
}
