import type { JsonObject } from '../base/json';
import type { StringMap } from '../kernel/kubernetes';
import type { ImageChange } from './images';
import type { StrategicMergeOptions } from './strategic-merge';
import type { PatchTarget } from './target';

/** A strategic merge patch or a JSON patch. It has either `patch` or `path`. */
export interface PatchEntry {
  /** The patch as YAML text, or as data: a map is a strategic merge patch, and a list is a JSON patch. */
  readonly patch?: string | JsonObject | readonly JsonObject[];
  /** A file that holds the patch. */
  readonly path?: string;
  /**
   * The objects to patch. A JSON patch needs it.
   * @default - the one object that the patch names
   */
  readonly target?: PatchTarget;
  /** @default - name and kind stay */
  readonly options?: StrategicMergeOptions;
}

export interface GeneratorOptions {
  /** @default - none */
  readonly labels?: StringMap;
  /** @default - none */
  readonly annotations?: StringMap;
  /**
   * Keeps a hash of the content out of a new ConfigMap's name. A Secret's name never has one.
   * @default false
   */
  readonly disableNameSuffixHash?: boolean;
  /** @default false */
  readonly immutable?: boolean;
}

/** Makes a ConfigMap, or changes the keys of one that exists. */
export interface ConfigMapGeneratorEntry {
  /** @format dns-subdomain */
  readonly name: string;
  /**
   * @default 'default'
   * @format dns-label
   */
  readonly namespace?: string;
  /**
   * `merge` adds keys to an object that exists, and `replace` gives it these keys alone.
   * @default 'create'
   */
  readonly behavior?: 'create' | 'replace' | 'merge';
  /**
   * Files, each as `path` or `key=path`.
   * @default - none
   */
  readonly files?: readonly string[];
  /**
   * Files of `key=value` lines.
   * @default - none
   */
  readonly envs?: readonly string[];
  /**
   * Entries written as `key=value`.
   * @default - none
   */
  readonly literals?: readonly string[];
  /** @default - none */
  readonly options?: GeneratorOptions;
}

/** Makes a Secret, or changes the keys of one that is made from literals. It goes to the secrets folder. */
export interface SecretGeneratorEntry extends ConfigMapGeneratorEntry {
  /** @default 'Opaque' */
  readonly type?: string;
  /**
   * Entries written as `key=value`.
   * @default - none
   * @secret
   */
  readonly literals?: readonly string[];
}

/**
 * Changes to the modules' objects, those inside charts too. They apply in the order of these fields.
 * @validated
 */
export interface CustomPatchesConfig {
  /** @default - none */
  readonly configMapGenerator?: readonly ConfigMapGeneratorEntry[];
  /** @default - none */
  readonly secretGenerator?: readonly SecretGeneratorEntry[];
  /**
   * Patches that name their object: YAML text with one or more documents, the path of such a file, or a map.
   * @default - none
   */
  readonly patchesStrategicMerge?: readonly (string | JsonObject)[];
  /** @default - none */
  readonly patches?: readonly PatchEntry[];
  /** @default - none */
  readonly images?: readonly ImageChange[];
}
