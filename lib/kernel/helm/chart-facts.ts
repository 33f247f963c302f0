import type { JsonObject } from '../../base/json';
import type { ChartImage } from '../images';
import type { StringMap } from '../kubernetes';

/** A chart in a Helm repository (`https://`) or registry (`oci://`). */
export interface RepositoryChart {
  readonly repository: string;
  readonly name: string;
  /** @default - the newest */
  readonly version?: string;
  /** A Secret in the release's namespace with the repository's credentials. */
  readonly secretName?: string;
  /** A Secret in the release's namespace with the repository's certificate authority, as `ca.crt`. */
  readonly caSecretName?: string;
}

/** A chart in a folder of a git repository. */
export interface GitChart {
  readonly gitUrl: string;
  readonly ref?: { readonly branch?: string; readonly tag?: string; readonly commit?: string; readonly name?: string };
  readonly path: string;
  readonly secretName?: string;
}

/** A user's chart, which is copied into the tree. */
export interface LocalChart {
  /** The folder under `charts/`. */
  readonly name: string;
  readonly files: ReadonlyMap<string, string | Uint8Array>;
  /** The file in `files` that is the packed chart, when it is not a chart folder. */
  readonly archive?: string;
}

export type ChartSource = RepositoryChart | GitChart | LocalChart;

/** Another chart for a component. Each part that is left out keeps its default. */
export interface ChartOverride {
  /** @format url */
  readonly repository?: string;
  readonly name?: string;
  readonly version?: string;
}

/** What every Helm-backed component takes. */
export interface ReleaseOverrides {
  /** @default - the chart and version that the component was rendered with */
  readonly chart?: ChartOverride;
  /**
   * Chart values that win over ours and over the typed props. `null` removes a default of the chart.
   * @default - none
   */
  readonly values?: JsonObject;
}

/** An object that KFD has under another name than the chart gives it, so that users' patches still find it. */
export interface Alias {
  readonly kind: string;
  readonly name: string;
  readonly kfdName: string;
  /** @default - the release's namespace */
  readonly kfdNamespace?: string;
  /** Maps KFD's container names to the chart's. */
  readonly containers?: StringMap;
}

/** What a component declares about its chart. Conformance tests check this against the real chart. */
export interface ChartFacts {
  /** The oldest Kubernetes that it is known to work on, such as `1.25`. */
  readonly minKubernetes?: string;
  /** The APIs that it brings, as `group` or `group/Kind`. */
  readonly provides?: readonly string[];
  /** Its CRDs are templates, so uninstalling would delete them and every object of their kinds. */
  readonly templatesCrds?: boolean;
  /** The APIs of other charts whose objects it renders, such as `monitoring.coreos.com`. */
  readonly needs?: readonly string[];
  /** The names of the objects that it renders, by kind; absent for a chart that we know nothing of. */
  readonly renders?: { readonly [kind: string]: readonly string[] | undefined };
  readonly aliases?: readonly Alias[];
  /** Every image that it runs or has an operator run, and the values that move each to a mirror. */
  readonly images?: readonly ChartImage[];
  /** The values that give every pod a pull Secret. */
  readonly pullSecretValues?: (name: string) => JsonObject;
  /** For a CNI: the dotted paths of its node selectors. Bootstrap leaves them out, as those nodes may join later. */
  readonly nodeSelectorKeys?: readonly string[];
  /** The bytes of its files, gzipped and in base64, where that is over 500,000. An engine may store them in one object. */
  readonly packedSize?: number;
  /** Printed once a run while the default chart is in use. */
  readonly advisory?: { readonly message: string; readonly fix?: string };
}
