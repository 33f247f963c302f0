import { type JsonObject, type JsonValue, listAt, mapAt, settle, stepsOfPointer, stringAt } from '../base/json';
import { withValue } from '../base/with-value';
import { parseAsHelm } from '../engines/parse-objects';
import { groupOf, type KubernetesObject, type StringMap } from '../kernel/kubernetes';
import { annotated } from '../kernel/protection/marks';
import { isProtectionRenderer } from '../kernel/protection/post-renderer';

/** The patch with which stored trees that have no object marks keep a chart's CRDs. */
const KEEPS_CRDS_ONLY = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    helm.sh/resource-policy: keep
  name: any
`;

/** Whether a post-renderer is ours. It is no fault when one of its patches matches nothing. */
export function isOurRenderer(renderer: JsonValue): boolean {
  const [first, second] = listAt(renderer, 'kustomize', 'patches');
  return isProtectionRenderer(renderer) || (second === undefined && stringAt(first, 'patch') === KEEPS_CRDS_ONLY);
}

/** Does what kustomize does with our own post-renderer, in a fraction of its time. A conformance test compares the two. */
export function applyOurRenderer(
  objects: readonly KubernetesObject[],
  renderer: JsonValue,
): readonly KubernetesObject[] {
  return listAt(renderer, 'kustomize', 'patches').reduce<readonly KubernetesObject[]>((all, patch) => {
    const [body] = parseAsHelm(stringAt(patch, 'patch') ?? '', 'a post-renderer');
    const matches = matcherOf(mapAt(patch, 'target'));
    return all.map((object) => (matches(object) ? patched(object, body) : object));
  }, objects);
}

function patched(object: KubernetesObject, body: JsonValue | undefined): KubernetesObject {
  if (Array.isArray(body)) {
    // A `remove` has no value.
    const add = (root: JsonValue, step: JsonValue): JsonValue =>
      withValue(root, stepsOfPointer(stringAt(step, 'path') ?? ''), mapAt(step).value);
    return settle(body.reduce(add, object)) as KubernetesObject;
  }
  return annotated(object, mapAt(body, 'metadata', 'annotations') as StringMap);
}

function matcherOf({ group, kind, name, annotationSelector = '' }: JsonObject): (object: KubernetesObject) => boolean {
  const patterns = [group, kind, name].map((pattern = '.*') => new RegExp(`^(?:${pattern})$`));
  const terms = [...String(annotationSelector).matchAll(/(!?)([^,!=]+)(?:(!?=)([^,]*))?/g)];
  return (object) =>
    [groupOf(object), object.kind, object.metadata.name].every((text, index) => patterns[index]?.test(text)) &&
    terms.every(([, absent, key = '', operator, wanted]) => {
      const value = object.metadata.annotations?.[key];
      return operator ? (value === wanted) === (operator === '=') : (value === undefined) === (absent === '!');
    });
}
