import { isDeepStrictEqual } from 'node:util';
import type { Construct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import { ChartState } from './chart-state';
import { environmentOf, nameConfig } from './environment';
import { addCheck } from './phases';
import { clusterSoFar, defineRegistry } from './registry';

/** Services by name. */
export type ServiceMap = { readonly [name: string]: unknown };

/** Something that one add-on offers and others use, without importing each other. Its value is plain data. */
export interface Service<T> {
  readonly name: string;
  /** What an add-on's `offers` returns to offer it. */
  offer(value: T): ServiceMap;
  /** Its value on the cluster, or `undefined` if nothing offers it. */
  use(scope: Construct): T | undefined;
}

/** Services of the same name are the same service, so start the name with a domain of your own: `example.com/tenants`. */
export function defineService<T>(name: string): Service<T> {
  return {
    name,
    offer: (value) => ({ [name]: value }),
    use: (scope) => useService(scope, name) as T | undefined,
  };
}

interface Offer {
  readonly name: string;
  readonly value: unknown;
  readonly report: Reporter;
}

const OFFERS = defineRegistry<Offer>('flotilla/offers');

/** `report` is at the props of the add-on that offers them. */
export function offerServices(scope: Construct, services: object | undefined, report: Reporter): void {
  for (const [name, value] of Object.entries(services ?? {})) {
    if (value === undefined) continue;
    const other = offerOf(scope, name);
    if (other && !isDeepStrictEqual(other.value, value)) {
      report.error(`offers the service ${name}, and so does ${nameConfig(other.report)}`, 'remove one of them');
    }
    OFFERS.add(scope, { name, value, report });
  }
}

/** A service that the user gave in the prop `services` wins over one that an add-on offers. */
export function useService(scope: Construct, name: string): unknown {
  const { givenServices, report } = environmentOf(scope);
  if (givenServices?.[name] !== undefined) return givenServices[name];
  const value = offeredValue(scope, name);
  const { step } = ChartState.of(scope);
  if (step) {
    step.reads.set(name, value);
  } else {
    // Only an add-on is built again when the answer changes.
    addCheck(scope, () => {
      if (isDeepStrictEqual(value, offeredValue(scope, name))) return;
      report.error(
        `${scope.node.id} asked for the service ${name} before the add-on that offers it was added`,
        'add that add-on first, or make this construct an Addon',
      );
    });
  }
  return value;
}

export function offeredValue(scope: Construct, name: string): unknown {
  return offerOf(scope, name)?.value;
}

function offerOf(scope: Construct, name: string): Offer | undefined {
  return clusterSoFar(scope)
    .all(OFFERS)
    .find((offer) => offer.name === name);
}
