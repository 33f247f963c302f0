// Random histories of a small cluster, for the tests that hold `flotilla diff` to the engines.
import fc from 'fast-check';
import { ClusterChart, type FleetApp, Release, Unit } from '../../lib';

export const STORE = { repository: 'https://charts.example.com', name: 'store', version: '1.0.0' };

const inWeb = (apiVersion: string, kind: string, name: string, rest: object = {}, annotations?: object): any => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'web', annotations },
  ...rest,
});
const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

export const crdOf = (group: string, kind = 'Thing'): any => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}` },
  spec: {
    group,
    names: { kind, plural: `${kind.toLowerCase()}s` },
    scope: 'Namespaced',
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
});

/** One object of each class. */
export const OBJECTS = {
  settings: (name: string) => inWeb('v1', 'ConfigMap', name),
  binding: (name: string) =>
    inWeb('rbac.authorization.k8s.io/v1', 'RoleBinding', name, {
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'admin' },
    }),
  claim: (name: string) => inWeb('v1', 'PersistentVolumeClaim', name, { spec: claimSpec }),
  scratch: (name: string) =>
    inWeb('v1', 'PersistentVolumeClaim', name, { spec: claimSpec }, { 'flotilla/protect': 'false' }),
  pinned: (name: string) => inWeb('v1', 'ConfigMap', name, {}, { 'flotilla/protect': 'true' }),
  database: (name: string) => inWeb('db.example.com/v1', 'Database', name),
  crd: (name: string) => crdOf(`${name}.example.com`),
  namespace: (name: string): any => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }),
  server: (name: string) =>
    inWeb('apps/v1', 'StatefulSet', name, {
      spec: {
        replicas: 0,
        selector: { matchLabels: { app: name } },
        template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: 'main', image: 'server:1' }] } },
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec }],
        persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
      },
    }),
};

/** The CRD that the cluster has of its own. */
export const DATABASE_CRD = crdOf('db.example.com', 'Database');

export interface Item {
  type: keyof typeof OBJECTS | 'release';
  unit: string;
  /** A release's values. */
  persistence?: boolean;
  broken?: boolean;
}

export interface World {
  /** A `stateless` unit has `holdsData: false`. */
  units: Record<string, { dependsOn?: string; stateless?: boolean }>;
  items: Record<string, Item>;
}

export function buildOf({ units, items }: World): (app: FleetApp) => void {
  return (app) => {
    const chart = new ClusterChart(app, 'prod', { apis: ['db.example.com'] });
    new Unit(chart, 'web').add(OBJECTS.namespace('web'));
    for (const [name, { dependsOn, stateless }] of Object.entries(units)) {
      const unit = new Unit(chart, name, {
        dependsOn: ['web', ...(dependsOn ? [dependsOn] : [])],
        holdsData: stateless ? false : undefined,
        // In place of five minutes for a release that fails.
        kustomization: { timeout: '20s', retryInterval: '5s' },
      });
      for (const [id, { type, unit: home, persistence, broken }] of Object.entries(items)) {
        if (home !== name) continue;
        if (type !== 'release') unit.add(OBJECTS[type](id));
        else {
          const values = { persistence: persistence ?? false, broken: broken ?? false };
          new Release(unit, id, { namespace: 'web', createNamespace: false, chart: STORE, values });
        }
      }
    }
  };
}

/** What a world puts on the cluster, and which of it must never be deleted. `release` names the one that renders it. */
export function contentOf({ units, items }: World): { object: any; isProtected: boolean; release?: string }[] {
  return Object.entries(items).flatMap(([id, { type, unit, persistence }]) => {
    if (type === 'release') {
      const data = persistence ? [OBJECTS.claim(id), OBJECTS.crd(id)] : [];
      return [OBJECTS.settings(id), ...data].map((object) => ({
        object,
        isProtected: data.includes(object),
        release: id,
      }));
    }
    const isProtected = type === 'database' ? !units[unit]?.stateless : /claim|pinned|crd|namespace/.test(type);
    return { object: OBJECTS[type](id), isProtected };
  });
}

const TYPES = [...Object.keys(OBJECTS), 'release', 'release', 'release'] as Item['type'][];

/** A history from a seed. Each world is one commit after the one before. */
export function historyOf(seed: number, commits: number, editsPerCommit: number): World[] {
  const draws = fc.sample(fc.noBias(fc.nat(2 ** 20)), { seed, numRuns: 200 + commits * editsPerCommit * 12 });
  const pick = <T>(all: readonly T[]): T => all[(draws.pop() as number) % all.length] as T;
  let count = 0;
  const removed: World['items'] = {};
  const world: World = { units: {}, items: {} };
  const { units, items } = world;
  const anyUnit = () => (Object.keys(units).length > 0 ? pick(Object.keys(units)) : addUnit());
  const anyItem = () => pick(Object.keys(items));
  const itemsOf = (unit: string) => Object.keys(items).filter((id) => items[id]?.unit === unit);
  const addUnit = (): string => {
    const name = `unit-${count++}`;
    units[name] = { dependsOn: pick([undefined, ...Object.keys(units)]), stateless: pick([false, false, true]) };
    return name;
  };
  const addItem = (type = pick(TYPES), unit = anyUnit()) => {
    items[`${type}-${count++}`] = { type, unit, persistence: pick([true, true, false]) };
  };
  const removeItem = (id: string) => {
    removed[id] = items[id] as Item;
    delete items[id];
  };
  const removeUnit = (name: string, heir?: string) => {
    for (const id of itemsOf(name)) heir ? Object.assign(items[id] as Item, { unit: heir }) : removeItem(id);
    delete units[name];
    for (const unit of Object.values(units)) if (unit.dependsOn === name) unit.dependsOn = undefined;
  };
  const withItem = (edit: (id: string, item: Item) => void) => () => {
    const id = anyItem();
    if (id) edit(id, items[id] as Item);
  };
  const edits = {
    add: () => addItem(),
    addToNewUnit: () => addItem(undefined, addUnit()),
    remove: withItem(removeItem),
    move: withItem((_, item) => Object.assign(item, { unit: anyUnit() })),
    moveToNewUnit: withItem((_, item) => Object.assign(item, { unit: addUnit() })),
    rename: withItem((id, { type, unit }) => {
      removeItem(id);
      addItem(type, unit);
    }),
    restore: () => {
      const id = pick(Object.keys(removed));
      if (id) items[id] ??= { ...(removed[id] as Item), unit: anyUnit() };
    },
    togglePersistence: () => {
      const item = pick(Object.values(items).filter(({ type }) => type === 'release'));
      if (item) item.persistence = !item.persistence;
    },
    emptyUnit: () => itemsOf(anyUnit()).forEach(removeItem),
    removeUnit: () => removeUnit(anyUnit()),
    renameUnit: () => {
      const [old, heir] = [anyUnit(), `unit-${count++}`];
      units[heir] = { ...units[old] };
      removeUnit(old, heir);
    },
  };
  for (let index = 0; index < 4; index++) addUnit();
  for (const type of TYPES) addItem(type);
  const history = [structuredClone(world)];
  while (history.length <= commits) {
    for (let index = 0; index < editsPerCommit; index++) pick([edits.add, edits.add, ...Object.values(edits)])();
    history.push(structuredClone(world));
  }
  return history;
}
