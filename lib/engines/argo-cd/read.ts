import { type JsonObject, listAt, mapAt, settle, stringAt } from '../../base/json';
import type { Inventory } from '../../kernel/inventory';
import type { KubernetesObject } from '../../kernel/kubernetes';
import { isProtectionPatch } from '../../kernel/protection/post-renderer';
import { brokenTree } from '../broken-tree';
import type { ApplySet, ClusterContent, TreeObject, TreeUnit } from '../cluster-tree';
import type { TreeFiles } from '../tree-files';
import { withoutBookkeeping } from './application';
import { isHookPatch } from './hooks';
import { LABELS, NOTES } from './names';
import { VALUES_FILE } from './release-part';
import { APPLICATIONS_FOLDER } from './root';

/** Stands for the tree itself, as the source of a local chart. */
const TREE = { kind: 'GitRepository', name: 'flotilla-tree' };

/** Reads back what a cluster's Applications install. It understands the forms that we write. */
export function readArgoCd(files: TreeFiles, folder: string, inventory: Inventory): ClusterContent {
  const applications = files
    .below(`${folder}${APPLICATIONS_FOLDER}/`)
    .filter((path) => path.endsWith('.yaml'))
    .flatMap((path) =>
      files.objects(path).map((one) => ({ object: withoutBookkeeping(one), file: files.shown(path) })),
    );
  const earlier = new Map<string, ReadonlySet<string>>();
  const units = inventory.units.map(({ name, dependsOn }): TreeUnit => {
    const after = new Set(dependsOn.flatMap((other) => [other, ...(earlier.get(other) ?? [])]));
    earlier.set(name, after);
    const sets = applications
      .filter(({ object }) => object.metadata.labels?.[LABELS.unit] === name)
      .map((owner) => readSet(files, folder, owner));
    if (!sets[0]) throw brokenTree(files.shown(folder + APPLICATIONS_FOLDER), `has no Application for unit ${name}`);
    return { name, kustomization: sets[0].owner, sets, objects: sets.flatMap(({ objects }) => objects), after };
  });
  return {
    units,
    otherFiles() {
      // The rest of bootstrap/ repeats objects of the units.
      const once = ['project.yaml', 'root.yaml', 'argo-cd-settings/argocd-cm.yaml'].map((name) => `bootstrap/${name}`);
      const charts = files.below(`${folder}charts/`).map((path) => path.slice(folder.length));
      return new Map([...charts, ...once].map((path) => [path, files.text(folder + path)]));
    },
    localChart(release) {
      const { chart, sourceRef } = mapAt(release, 'spec', 'chart', 'spec');
      return stringAt(sourceRef, 'kind') === TREE.kind ? folder + chart : undefined;
    },
  };
}

function readSet(files: TreeFiles, cluster: string, owner: TreeObject): ApplySet {
  const folder = `${cluster}${stringAt(owner.object, 'spec', 'source', 'path')?.split('/').slice(-2).join('/')}/`;
  const kustomization = mapAt(files.value(`${folder}kustomization.yaml`));
  if (kustomization.helmCharts) {
    const objects = asFluxRelease(owner.object, kustomization, mapAt(files.value(folder + VALUES_FILE)));
    return { owner, objects: objects.map((object) => ({ object, file: files.shown(folder), standIn: true })) };
  }
  const paths = listAt(kustomization, 'resources').map((name) => folder + name);
  return {
    owner,
    objects: paths.flatMap((path) => files.objects(path).map((object) => ({ object, file: files.shown(path) }))),
  };
}

/** The HelmRelease, and its source, that would install what an Application does. */
function asFluxRelease(
  application: KubernetesObject,
  kustomization: JsonObject,
  values: JsonObject,
): KubernetesObject[] {
  const notes = application.metadata.annotations ?? {};
  const metadata = addressOf(notes[NOTES.release] ?? '');
  const { name, repo, version, releaseName, namespace, includeCRDs, skipHooks } = mapAt(kustomization, 'helmCharts', 0);
  const makesNamespace = listAt(application, 'spec', 'syncPolicy', 'syncOptions').includes('CreateNamespace=true');
  const sourceRef = { kind: 'HelmRepository', name: metadata.name };
  const spec = {
    releaseName,
    targetNamespace: namespace === metadata.namespace ? undefined : namespace,
    chart: { spec: repo ? { chart: name, version, sourceRef } : { chart: `charts/${name}`, sourceRef: TREE } },
    dependsOn: notes[NOTES.dependsOn]?.split(',').map(addressOf),
    install: {
      crds: includeCRDs ? 'CreateReplace' : 'Skip',
      createNamespace: makesNamespace || undefined,
      disableHooks: skipHooks,
    },
    postRenderers: postRenderersOf(kustomization),
    values,
  };
  const source = { apiVersion: 'source.toolkit.fluxcd.io/v1', kind: sourceRef.kind, metadata, spec: { url: repo } };
  const release = { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata, spec };
  return settle(repo ? [release, source] : [release]) as KubernetesObject[];
}

function addressOf(text: string): { namespace?: string; name?: string } {
  const [namespace, name] = text.split('/');
  return { namespace, name };
}

/** The user's patches and images, and then our data protection. */
function postRenderersOf({ patches: all, images }: JsonObject): JsonObject[] {
  const patches = listAt(all).filter((patch) => !isProtectionPatch(patch) && !isHookPatch(patch));
  const users = { kustomize: { patches: patches.length > 0 ? patches : undefined, images } };
  return [
    ...(patches.length > 0 || images ? [users] : []),
    { kustomize: { patches: listAt(all).filter(isProtectionPatch) } },
  ];
}
