import type { JsonObject } from '../../base/json';
import { readEks } from './eks';
import type { OtherSections } from './other-sections';
import type { FuryctlOutline } from './outline';
import { readImmutable, readOnPremises } from './own-machines';

interface Kind {
  /** The fields of `spec` that it has beside the distribution and the plugins. */
  readonly sections: readonly string[];
  /** Sets on `file` the props that follow from those fields, and gives the props of the distribution. */
  read(props: JsonObject, file: OtherSections, awsAccount: string | undefined): JsonObject;
}

export const KINDS: Readonly<Record<FuryctlOutline['kind'], Kind>> = {
  KFDDistribution: { sections: [], read: (props) => props },
  OnPremises: { sections: ['kubernetes', 'toolsConfiguration'], read: readOnPremises },
  Immutable: { sections: ['kubernetes', 'infrastructure', 'toolsConfiguration'], read: readImmutable },
  EKSCluster: { sections: ['kubernetes', 'infrastructure', 'toolsConfiguration', 'region', 'tags'], read: readEks },
};

export function isFuryctlKind(kind: string): kind is FuryctlOutline['kind'] {
  return Object.hasOwn(KINDS, kind);
}
