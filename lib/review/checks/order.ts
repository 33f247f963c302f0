import type { Diagnostic } from '../../base/diagnostics';
import { listAt, stringAt, valueAt } from '../../base/json';
import { isBuiltInGroup } from '../../kernel/built-in-apis';
import { apiOf, BUILT_IN_NAMESPACES, definedApi, groupOf, isCrd } from '../../kernel/kubernetes';
import { isKubernetesGroup } from '../api/lifecycle';
import { coversApi, servedVersions } from '../objects';
import { finding, type Installed, mayBeUnseen, oncePerOwner, ownerOf, type RenderedCluster } from '../rendered-cluster';
import { objectsAtRunTime, unitsProviding } from '../run-time';

/** Kinds and namespaces that are used before what provides them is ready, and releases that would wait forever. */
export function checkOrder(cluster: RenderedCluster): Diagnostic[] {
  return [...checkKinds(cluster), ...checkNamespaces(cluster), ...checkDependencies(cluster)];
}

function checkKinds(cluster: RenderedCluster): Diagnostic[] {
  const crds = cluster.objects.filter(({ object }) => isCrd(object));
  const isFirst = oncePerOwner();
  return cluster.objects.flatMap((user) => {
    const { object, destination } = user;
    if (isBuiltInGroup(groupOf(object)) || isKubernetesGroup(groupOf(object))) return [];
    const api = apiOf(object);
    const definitions = crds.filter((crd) => crd.destination === destination && definedApi(crd.object) === api);
    const ready = definitions.find((crd) => isDefinedBefore(crd, user));
    if (ready) {
      const versions = servedVersions(ready.object);
      if (versions.includes(object.apiVersion.split('/')[1] ?? '')) return [];
      return [
        finding(user, `${ownerOf(ready)} serves ${object.kind} as ${versions.join(', ')}, not ${object.apiVersion}`),
      ];
    }
    const makers = unitsProviding(cluster, api);
    // A chart's post-install hook may use what its own operator has defined by then.
    if (makers.some((unit) => user.unit.after.has(unit) || (user.step === 'hook' && unit === user.unit.name)))
      return [];
    if (!isFirst(user, api)) return [];
    const unit = definitions[0]?.unit.name ?? makers[0];
    if (unit !== undefined) {
      const fix = unit === user.unit.name ? 'move it to a later unit' : `make unit ${user.unit.name} wait for ${unit}`;
      return [finding(user, `its kind, ${api}, is used before unit ${unit} provides it`, { fix })];
    }
    if (mayBeUnseen(cluster, destination) || cluster.tree.inventory.apis?.some((claim) => coversApi(claim, api)))
      return [];
    const fix = 'add what brings its CRD, unless the cluster has that already';
    return [finding(user, `nothing in the tree provides its kind, ${api}`, { severity: 'warning', fix })];
  });
}

function isDefinedBefore(crd: Installed, user: Installed): boolean {
  if (!crd.release || crd.release !== user.release) return isReadyBefore(crd, user);
  // Helm resolves the kinds of all templates before it applies one, and those of a hook when the hook's turn comes.
  const event = user.object.metadata.annotations?.['helm.sh/hook'] ?? '';
  return crd.step === 'crds' || (user.step === 'hook' && (crd.step === 'hook' || !event.includes('pre-install')));
}

/** Flux applies a unit's CRDs and Namespaces ahead of its other objects. */
function isReadyBefore(maker: Installed, user: Installed): boolean {
  if (user.unit.after.has(maker.unit.name)) return true;
  return maker.release ? user.release?.after.has(maker.release) === true : maker.unit === user.unit;
}

function checkNamespaces(cluster: RenderedCluster): Diagnostic[] {
  const makers = new Map<string, Installed[]>();
  const add = (key: string, maker: Installed): unknown => makers.set(key, [...(makers.get(key) ?? []), maker]);
  for (const entry of cluster.objects) {
    if (apiOf(entry.object) === '/Namespace') add(`${entry.destination} ${entry.object.metadata.name}`, entry);
  }
  for (const release of cluster.releases) {
    if (valueAt(release.entry.object, 'spec', 'install', 'createNamespace') !== true) continue;
    add(`${release.destination} ${release.namespace}`, { ...release.entry, release });
  }
  const given = [
    ...BUILT_IN_NAMESPACES,
    ...cluster.tree.units.map((unit) => unit.kustomization.object.metadata.namespace),
  ];
  const atRunTime = objectsAtRunTime(cluster)
    .map(({ object }) => object)
    .filter(({ kind }) => kind === 'Namespace');
  const isFirst = oncePerOwner();
  return cluster.objects.flatMap((user) => {
    const { namespace } = user.object.metadata;
    if (namespace === undefined || given.includes(namespace)) return [];
    const candidates = makers.get(`${user.destination} ${namespace}`) ?? [];
    if (candidates.some((maker) => isReadyBefore(maker, user) || (maker.release && maker.release === user.release)))
      return [];
    if (!isFirst(user, namespace)) return [];
    const [late] = candidates;
    if (late) return [finding(user, `its namespace is used before ${ownerOf(late)} makes it`)];
    if (mayBeUnseen(cluster, user.destination) || atRunTime.some(({ metadata }) => metadata.name === namespace))
      return [];
    const fix = 'add the Namespace, unless the cluster has it already';
    return [finding(user, 'nothing in the tree makes its namespace', { severity: 'warning', fix })];
  });
}

function checkDependencies({ releases }: RenderedCluster): Diagnostic[] {
  return releases.flatMap((release) => {
    const { entry } = release;
    return listAt(entry.object, 'spec', 'dependsOn').flatMap((dependency) => {
      const name = stringAt(dependency, 'name');
      const namespace = stringAt(dependency, 'namespace') ?? entry.object.metadata.namespace;
      const other = releases.find((each) => each.name === name && each.entry.object.metadata.namespace === namespace);
      if (other && release.after.has(other) && !other.entry.unit.after.has(entry.unit.name)) return [];
      const why = other ? 'which waits for it in turn' : 'which is not in the tree';
      return [finding(entry, `waits for HelmRelease ${namespace}/${name}, ${why}`, { field: 'spec.dependsOn' })];
    });
  });
}
