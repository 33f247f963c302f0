import type { Construct } from 'constructs';
import { deepMerge } from '../base/json';
import { defineAttachment } from './attachment';
import { ChartState } from './chart-state';
import { POSITION } from './entries';
import { identityOf, type KubernetesObject } from './kubernetes';
import { type FinalFields, Manifest } from './manifest';
import type { UnitProps } from './model';
import { addFinalizer } from './phases';
import { type BuiltCluster, defineRegistry } from './registry';
import { freeId, Unit } from './unit';

interface Request {
  readonly unit: string;
  readonly identity: string;
  readonly fields: FinalFields;
}

interface SharedObject {
  readonly manifest: Manifest;
  fields: FinalFields;
}

interface SharedUnit {
  readonly unit: Unit;
  readonly objects: Map<string, SharedObject>;
}

const REQUESTS = defineRegistry<Request>('flotilla/shared-objects');
const SHARED_UNITS = defineAttachment<Map<string, SharedUnit>>('shared-units');

/** The cluster's one unit of a name, for objects that many add-ons ask for. The first caller's props count. */
export function sharedUnit(scope: Construct, name: string, props: UnitProps = {}): Unit {
  return sharedUnitOf(scope, name, props).unit;
}

/**
 * Asks for an object in a shared unit. It is made once, however many constructs ask, with the content that the first in
 * the cluster's fixed order gave. `final` computes further fields, as in `Unit.addFinal`.
 */
export function addShared(
  scope: Construct,
  { name, ...props }: UnitProps & { readonly name: string },
  object: KubernetesObject,
  final?: FinalFields,
): void {
  const { unit, objects } = sharedUnitOf(scope, name, props);
  const { apiVersion, kind, metadata } = object;
  const identity = identityOf(object);
  const fields: FinalFields = final ? (cluster) => deepMerge(final(cluster), object) : () => object;
  REQUESTS.add(scope, { unit: name, identity, fields });
  if (objects.has(identity)) return;
  const head = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
  const id = freeId(unit, `${kind}-${metadata.name}`);
  const shared: SharedObject = {
    fields,
    manifest: new Manifest(unit, id, head, { final: (cluster) => shared.fields(cluster) }),
  };
  objects.set(identity, shared);
}

function sharedUnitOf(scope: Construct, name: string, props: UnitProps): SharedUnit {
  const state = ChartState.of(scope);
  const units = SHARED_UNITS.get(state.chart) ?? new Map<string, SharedUnit>();
  SHARED_UNITS.set(state.chart, units);
  // It outlives the build that first asked for it. The id's prefix leaves the plain name to the user's constructs.
  const make = (): SharedUnit => {
    const unit = new Unit(state.chart, `unit-${name}`, { foreign: false, ...props, name });
    const made = { unit, objects: new Map() };
    addFinalizer(unit, (cluster) => applyRequests(made, cluster));
    return made;
  };
  const shared = units.get(name) ?? state.within(undefined, make);
  units.set(name, shared);
  return shared;
}

/** Orders the objects as they were asked for, and removes those that only an undone build had asked for. */
function applyRequests({ unit, objects }: SharedUnit, cluster: BuiltCluster): void {
  const unwanted = new Map(objects);
  for (const [position, { unit: name, identity, fields }] of cluster.all(REQUESTS).entries()) {
    const shared = name === unit.unitName && unwanted.get(identity);
    if (!shared) continue;
    shared.fields = fields;
    POSITION.set(shared.manifest, position);
    unwanted.delete(identity);
  }
  for (const [identity, { manifest }] of unwanted) {
    objects.delete(identity);
    unit.node.tryRemoveChild(manifest.node.id);
  }
}
