import { isDeepStrictEqual } from 'node:util';
import { listAt } from '../../base/json';
import type { GuardRecord, Inventory, ReleaseRecord, UnitRecord } from '../../kernel/inventory';
import { describeObject, type KubernetesObject } from '../../kernel/kubernetes';
import { nameField } from './changes';
import { ANY, type Destruction } from './model';
import type { ObjectChange } from './objects';
import { showValue } from './show';
import { changesVolume } from './volumes';

const VOLUME_CONSEQUENCE =
  'A claim cannot shrink or change its class, and a StatefulSet refuses new claim templates: the update fails, or the data stays behind on the old volume.';
const VOLUME_STEPS = [
  'To grow a volume, edit its claims and delete the StatefulSet with --cascade=orphan. For anything else, copy the data to a new volume first.',
];

/** A cluster's leaving the tree, which stops its updates and removes nothing. */
export function clusterLoss({ units, delivery }: Inventory): Destruction {
  const data = units.flatMap(({ holdsData }) => holdsData ?? []);
  const held = data.length > 0 ? ` It holds ${[...new Set(data)].join(', ')}.` : '';
  return {
    unit: ANY,
    change: 'the cluster goes away or is renamed',
    consequence:
      delivery === 'flux'
        ? `Flux fails on the missing folder, and everything is left running with no more updates.${held}`
        : `Rancher Fleet removes its bundles, and leaves those that hold data running with no more updates.${held}`,
    cleanUp: [
      delivery === 'flux'
        ? "Retire the cluster or, after a rename, apply the new folder's bootstrap/root.yaml to it."
        : 'Retire the cluster, or uninstall the releases that are left with helm.',
    ],
  };
}

/** What needs an acknowledgement on a cluster that both trees have. */
export function destructionsOf(
  before: Inventory,
  after: Inventory,
  objects: ReadonlyMap<string, readonly ObjectChange[]>,
): Destruction[] {
  const remaining = new Set(after.units.map(({ name }) => name));
  const lost = before.units.filter(({ name }) => !remaining.has(name)).flatMap((unit) => unitLoss(unit, before, after));
  const guards = before.guards
    .filter(({ unit }) => !lost.some((one) => one.unit === unit))
    .flatMap((guard) => {
      const now = after.guards.find(({ name }) => name === guard.name);
      return isDeepStrictEqual(guard.value, now?.value ?? null) ? [] : [{ guard, now }];
    });
  const guarded = (unit: string, from: unknown, to: unknown): boolean =>
    guards.some(
      ({ guard, now }) =>
        guard.unit === unit && isDeepStrictEqual([guard.value, now?.value ?? null], [from ?? null, to ?? null]),
    );
  const kept = before.units.filter(({ name }) => remaining.has(name));
  return [
    ...newDelivery(before, after),
    ...lost,
    ...newNetwork(before, after),
    ...openedEndpoints(before, after),
    ...guards.map(({ guard, now }) => guardChange(guard, now)),
    ...kept.flatMap((unit) => releaseLosses(unit, before, after)),
    // A unit that gets its first volume has nothing to lose.
    ...kept
      .filter((unit) => unit.holdsData || !after.units.some((now) => now.name === unit.name && now.holdsData))
      .flatMap((unit) =>
        (objects.get(unit.name) ?? []).flatMap((change) => [
          ...(change.after ? [] : objectLoss(unit, change.object)),
          ...change.fields
            .filter((field) => changesVolume(change.object, field) && !guarded(unit.name, field.before, field.after))
            .map((field) => {
              const { subject, field: name } = nameField(change.object, field);
              return {
                unit: unit.name,
                change: `a volume changes: ${subject} ${name} ${showValue(field.before)} -> ${showValue(field.after)}`,
                consequence: VOLUME_CONSEQUENCE,
                cleanUp: VOLUME_STEPS,
              };
            }),
        ]),
      ),
  ];
}

function newDelivery(before: Inventory, after: Inventory): Destruction[] {
  if (before.delivery === after.delivery) return [];
  return [
    {
      unit: ANY,
      change: `the delivery changes from ${before.delivery} to ${after.delivery}`,
      consequence: 'Both engines would manage the same releases, and removing the old one may uninstall them.',
      cleanUp: [
        before.delivery === 'flux'
          ? 'Before you merge, run flux uninstall, which leaves what Flux installed.'
          : 'Before you merge, set keepResources on the GitRepo, wait until every cluster has it, and delete the GitRepo.',
      ],
    },
  ];
}

/** A cluster that had a tree had a pod network too, whether ours or not. */
function newNetwork(before: Inventory, after: Inventory): Destruction[] {
  const known = new Set([undefined, ...(before.members ?? [])]);
  const had = new Set(before.units.filter(({ network }) => network).map(({ member }) => member));
  const added = after.units.filter(({ network, member }) => network && known.has(member) && !had.has(member));
  return added
    .filter((unit, index) => added.findLastIndex(({ member }) => member === unit.member) === index)
    .map(({ name }) => ({
      unit: name,
      change: `unit ${name} brings a pod network`,
      consequence: 'If the cluster has one already, the two cut pods off from each other.',
      cleanUp: ["Make sure that the cluster has none, or migrate as the new network's makers describe."],
    }));
}

function openedEndpoints(before: Inventory, after: Inventory): Destruction[] {
  return after.endpoints
    .filter(
      ({ name, access }) =>
        access === 'open' && before.endpoints.some((old) => old.name === name && /^(basicAuth|sso)$/.test(old.access)),
    )
    .map(({ name, url }) => ({
      unit: after.units.find((unit) => unit.name.startsWith(`${name}-ingress`))?.name ?? name,
      change: `${name} loses its login`,
      consequence: `Whoever can reach ${url} can use it.`,
      cleanUp: [],
    }));
}

/** What a unit has that cannot simply be made again. */
function stakesOf(unit: UnitRecord, hasReleases: boolean): string[] {
  return [
    unit.holdsData,
    unit.network ? 'the pod network' : undefined,
    unit.provides && `the CRDs of ${unit.provides.join(', ')}, with every object of those kinds`,
    unit.foreign && hasReleases && !unit.holdsData ? 'whatever claims and CRDs its chart makes' : undefined,
  ].filter((stake) => stake !== undefined);
}

function unitLoss(unit: UnitRecord, before: Inventory, after: Inventory): Destruction[] {
  const releases = before.releases.filter((release) => release.unit === unit.name);
  const stakes = stakesOf(unit, releases.length > 0);
  if (stakes.length === 0) return [];
  const heir = after.releases.find((release) => releases.some((old) => isSameRelease(old, release)))?.unit;
  return [
    {
      unit: unit.name,
      change: heir === undefined ? `unit ${unit.name} goes away` : `unit ${unit.name} is renamed to ${heir}`,
      consequence: `It has ${stakes.join('; ')}. ${unit.kept ? 'It is left running, with no more updates.' : 'It is uninstalled, and what its charts do not keep is deleted.'}`,
      cleanUp:
        heir === undefined
          ? cleanUpOf(unit, releases, before.delivery)
          : ['Keep the old name, or make sure that the new unit has taken the release over before the old one goes.'],
    },
  ];
}

function isSameRelease(a: ReleaseRecord, b: ReleaseRecord): boolean {
  return (
    a.namespace === b.namespace &&
    a.name === b.name &&
    a.releaseName === b.releaseName &&
    a.member?.namespace === b.member?.namespace
  );
}

/** Helm has no rename: the old release is uninstalled, and a new one starts empty. */
function releaseLosses(unit: UnitRecord, before: Inventory, after: Inventory): Destruction[] {
  return before.releases
    .filter((old) => old.unit === unit.name && !after.releases.some((release) => isSameRelease(old, release)))
    .flatMap((release) => {
      const stakes = stakesOf(unit, true);
      if (stakes.length === 0) return [];
      const reused = after.releases.some((one) => one.namespace === release.namespace && one.name === release.name);
      const left = unit.kept && !reused;
      return {
        unit: unit.name,
        change: `release ${release.namespace}/${release.releaseName} goes away, or gets another name or namespace`,
        consequence: `Its unit has ${stakes.join('; ')}. It is ${left ? 'left running' : 'uninstalled'}, and a new release starts empty.`,
        cleanUp: cleanUpOf({ ...unit, kept: left }, [release], before.delivery),
      };
    });
}

function cleanUpOf(unit: UnitRecord, releases: readonly ReleaseRecord[], delivery: Inventory['delivery']): string[] {
  const uninstall = ({ namespace, name, releaseName }: ReleaseRecord): string =>
    delivery === 'flux'
      ? `kubectl -n ${namespace} delete helmrelease ${name}`
      : `helm -n ${namespace} uninstall ${releaseName}`;
  const label = delivery === 'flux' ? ` (label kustomize.toolkit.fluxcd.io/name=${unit.name})` : '';
  const namespaces = [...new Set(releases.map(({ namespace, member }) => member?.namespace ?? namespace))];
  return [
    'Save what you still need first.',
    ...(unit.kept ? releases.map(uninstall) : []),
    ...(unit.kept && releases.length === 0 ? [`Delete the unit's objects${label}.`] : []),
    ...(unit.holdsData || unit.foreign
      ? namespaces.map((namespace) => `kubectl -n ${namespace} get pvc  # then delete the claims that are left`)
      : []),
    ...(unit.provides ? ['kubectl get crd  # then delete the CRDs that are left'] : []),
  ];
}

function guardChange({ unit, name, value, consequence }: GuardRecord, now: GuardRecord | undefined): Destruction {
  const change = `${name} ${showValue(value ?? undefined)} -> ${showValue(now?.value ?? undefined)}`;
  return { unit, change, consequence, cleanUp: [] };
}

function objectLoss(unit: UnitRecord, object: KubernetesObject): Destruction[] {
  const holds = {
    PersistentVolumeClaim: 'its volume',
    PersistentVolume: 'its data',
    CustomResourceDefinition: 'every object of its kind',
    StatefulSet: listAt(object, 'spec', 'volumeClaimTemplates').length > 0 ? 'the use of its claims' : undefined,
  }[object.kind];
  if (holds === undefined) return [];
  const { namespace, name } = object.metadata;
  const command = `kubectl ${namespace ? `-n ${namespace} ` : ''}delete ${object.kind.toLowerCase()} ${name}`;
  return [
    {
      unit: unit.name,
      change: `${describeObject(object)} goes away`,
      consequence: unit.kept ? `It is left on the cluster, with ${holds}.` : `It is deleted, and with it ${holds}.`,
      cleanUp: ['Save what you still need first.', ...(unit.kept ? [command] : [])],
    },
  ];
}
