import { nearest } from '../base/suggest';
import type { KubernetesObject } from '../kernel/kubernetes';
import { reportingPatchErrors } from './patch-error';
import { describeIdentity, type Identity, type Patchable } from './patchable';
import type { Patch } from './read-patches';

/** Applies a patch to the object that it names, or to all that its target selects. */
export function applyPatch(patch: Patch, patchables: readonly Patchable[]): void {
  const { target, report } = patch;
  const found = target
    ? patchables.filter((one) => one.isSelectedBy(target))
    : named(patch.body as KubernetesObject, patchables);
  const wide = found.length > 1 || Boolean(target?.labelSelector || target?.annotationSelector);
  for (const one of found) {
    const [identity] = one.identities;
    reportingPatchErrors(report, () => one.apply({ ...patch, wide }), identity && describeIdentity(identity));
  }
  if (found.length > 0) return;
  if (target) {
    const { kind = '', name, namespace } = target;
    report.at('target').warn('matches no object', name && suggestion({ kind, name, namespace }, patchables));
  } else {
    const { kind, metadata } = patch.body as KubernetesObject;
    const wanted = { kind, name: metadata.name, namespace: metadata.namespace };
    report.error(`this cluster's modules have no ${describeIdentity(wanted)}`, suggestion(wanted, patchables));
  }
}

/** One object at most. Where a chart has given KFD's name for one object to another, the patch means KFD's. */
export function named(patch: KubernetesObject, patchables: readonly Patchable[]): Patchable[] {
  const found = patchables.filter((one) => one.isNamedBy(patch));
  const aliased = found.filter(({ identities }) =>
    identities.slice(0, -1).some(({ name }) => name === patch.metadata.name),
  );
  return [...aliased, ...found].slice(0, 1);
}

const SUGGESTED = 3;

function suggestion(wanted: Identity, patchables: readonly Patchable[]): string {
  const all = patchables.flatMap(({ identities }) => identities);
  const ofKind = all.filter(({ kind }) => kind === wanted.kind || !wanted.kind);
  const near = nearest(
    wanted.name,
    ofKind.map(({ name }) => name),
  );
  const candidates = [
    ...near.flatMap((name) => ofKind.filter((one) => one.name === name)),
    ...ofKind.filter(({ name }) => name.includes(wanted.name) || wanted.name.includes(name)),
    ...all.filter(({ name }) => name === wanted.name),
    ...ofKind.filter(({ namespace }) => namespace === wanted.namespace),
  ];
  const names = [...new Set(candidates.map(describeIdentity))].slice(0, SUGGESTED);
  if (names.length > 0) return `the nearest: ${names.join(', ')}`;
  return 'turn its module on, or remove the patch; hooks, CRDs and what operators make are out of reach';
}
