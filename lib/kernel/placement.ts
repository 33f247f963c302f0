import type { StringMap } from './kubernetes';

/** A Kubernetes toleration. */
export type Toleration = {
  readonly key?: string;
  readonly operator?: 'Exists' | 'Equal';
  readonly value?: string;
  readonly effect?: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
  /** @asType integer */
  readonly tolerationSeconds?: number;
};

/** Where pods run. Each field is taken whole from the nearest level that has it non-empty; levels never merge. */
export interface PlacementOverrides {
  /** @default - that of the level above */
  readonly nodeSelector?: StringMap | null;
  /** @default - those of the level above */
  readonly tolerations?: readonly Toleration[] | null;
}

/** A resolved placement, in the shape of a pod spec and of most charts' values. */
export type Placement = {
  readonly nodeSelector?: StringMap;
  readonly tolerations?: readonly Toleration[];
};

/** The placement that levels give, nearest first: package, module, common. */
export function resolvePlacement(...levels: readonly (PlacementOverrides | undefined)[]): Placement {
  return {
    nodeSelector: levels.find((level) => Object.keys(level?.nodeSelector ?? {}).length > 0)?.nodeSelector ?? undefined,
    tolerations: levels.find((level) => level?.tolerations?.length)?.tolerations ?? undefined,
  };
}

/** The placement of a DaemonSet that must run on every node: the tolerations, and no node selector. */
export function perNode({ tolerations }: Placement): Placement {
  return { tolerations };
}
