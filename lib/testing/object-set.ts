import { nearest } from '../base/suggest';
import { describeObject, type KubernetesObject } from '../kernel/kubernetes';

/** A cluster's objects, to be looked up by kind and name. */
export class ObjectSet {
  /** @internal */
  constructor(
    /** The cluster's name. */
    readonly name: string,
    /** Unit after unit, in install order. */
    readonly objects: readonly KubernetesObject[],
  ) {}

  /** The objects of a kind. */
  all(kind: string): KubernetesObject[] {
    return this.objects.filter((object) => object.kind === kind);
  }

  /** The one object of a kind and name. It throws if there is none, or more than one. */
  find(kind: string, name: string, namespace?: string): KubernetesObject {
    const ofKind = this.all(kind);
    const found = ofKind.filter(
      ({ metadata }) => metadata.name === name && (namespace ?? metadata.namespace) === metadata.namespace,
    );
    if (found.length > 1) throw new Error(`Name a namespace: there are ${found.map(describeObject).join(' and ')}`);
    if (found[0]) return found[0];
    const names = ofKind.map(({ metadata }) => metadata.name);
    const near = nearest(name, names);
    throw new Error(
      `Cluster ${this.name} has no ${kind} ${name}; it has ${(near.length > 0 ? near : names).join(', ') || 'none'}`,
    );
  }
}
