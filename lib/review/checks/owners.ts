import { isDeepStrictEqual } from 'node:util';
import type { Diagnostic } from '../../base/diagnostics';
import { helmNamesOf } from '../../kernel/helm/names';
import { identityOf } from '../../kernel/kubernetes';
import { finding, type Installed, ownerOf, type RenderedCluster, type RenderedRelease } from '../rendered-cluster';

/** Objects and Helm releases with two owners. Flux lets each take over from the other, forever and without an error. */
export function checkOwners({ objects, releases }: RenderedCluster): Diagnostic[] {
  const found: Diagnostic[] = [];
  const owners = new Map<string, Installed>();
  for (const entry of objects) {
    const key = `${entry.destination} ${identityOf(entry.object)}`;
    const first = owners.get(key) ?? entry;
    owners.set(key, first);
    // A chart may repeat a hook for several events, and its subcharts may repeat a CRD.
    const repeated =
      first.release === entry.release && [first, entry].some(({ step }) => step === 'hook' || step === 'crds');
    // No release owns what is in its chart's crds/ folder, so two may bring the same.
    const shared = first.step === 'crds' && entry.step === 'crds' && isDeepStrictEqual(first.object, entry.object);
    if (first === entry || repeated || shared || entry.object.metadata.generateName) continue;
    const message = `has two owners: ${ownerOf(first)} and ${ownerOf(entry)}`;
    found.push(finding(entry, message, { fix: 'switch it off in one of them, or give it another name' }));
  }
  const stored = new Map<string, RenderedRelease>();
  for (const release of releases) {
    const { object } = release.entry;
    const storage = helmNamesOf(object).storageNamespace;
    const key = `${release.destination} ${storage}/${release.releaseName}`;
    const first = stored.get(key) ?? release;
    stored.set(key, first);
    if (identityOf(first.entry.object) === identityOf(object)) continue;
    const message = `Helm release ${storage}/${release.releaseName} has two owners: ${first.name} and ${release.name}`;
    found.push(finding(release.entry, message, { fix: 'give one of them another releaseName' }));
  }
  return found;
}
