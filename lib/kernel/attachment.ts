/**
 * A value that is stored on a construct under a `Symbol.for` key. Two installed copies of this package both find it,
 * which `instanceof` and a module-level WeakMap cannot offer.
 */
export interface Attachment<T> {
  get(holder: object): T | undefined;
  set(holder: object, value: T): void;
}

export function defineAttachment<T>(name: string): Attachment<T> {
  const key = Symbol.for(`cdk8s-flotilla.${name}`);
  return {
    get: (holder) => (holder as Record<symbol, T | undefined>)[key],
    set(holder, value) {
      (holder as Record<symbol, T>)[key] = value;
    },
  };
}
