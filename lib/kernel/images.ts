import type { Construct } from 'constructs';
import { deepMerge, type JsonObject, type JsonValue } from '../base/json';
import type { CommonProps } from './common-props';
import { environmentOf } from './environment';
import type { ImageRecord } from './inventory';
import { IMAGES } from './records';
import { requireSecret } from './secrets/secrets';

/** An image's name in the parts that charts ask for. */
export interface ImageName {
  /** The host; under a mirror, with the mirror's path. */
  readonly registry: string;
  /** The upstream path, such as `grafana/loki` or `library/busybox`. */
  readonly path: string;
  /** Registry and path. */
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
  /** The whole name. */
  readonly reference: string;
}

/** An image of a chart, and how to move it. Keys are dotted paths in the chart's values. */
export interface ChartImage {
  /** The whole upstream name, with host and tag. */
  readonly image: string;
  /** Keys that take the registry alone. */
  readonly registryKeys?: readonly string[];
  /** Keys that take registry and path. */
  readonly repositoryKeys?: readonly string[];
  /** The chart's operator starts it, so no render need name it: with the chart's version as its tag, or with its own. */
  readonly byOperator?: 'chart-version' | 'own-tag';
  /** For a chart that wants anything else. */
  readonly values?: (moved: ImageName) => JsonObject;
}

type ImageMarks = Pick<ImageRecord, 'startedBy' | 'listed'>;

/** Splits a name as container runtimes do: with no host it is Docker Hub's, and with no path also `library/`. */
export function parseImage(reference: string): ImageName {
  const [, name = '', tag, digest] = /^(.*?)(?::([\w.-]+))?(?:@(.+))?$/s.exec(reference) ?? [];
  const [first = '', ...rest] = name.split('/');
  const hasHost = rest.length > 0 && (/[.:]/.test(first) || first === 'localhost');
  const registry = hasHost ? first : 'docker.io';
  const path = hasHost ? rest.join('/') : name;
  return named(registry, registry === 'docker.io' && !path.includes('/') ? `library/${path}` : path, tag, digest);
}

function named(registry: string, path: string, tag: string | undefined, digest: string | undefined): ImageName {
  const repository = `${registry}/${path}`;
  return {
    registry,
    path,
    repository,
    tag,
    digest,
    reference: repository + (tag ? `:${tag}` : '') + (digest ? `@${digest}` : ''),
  };
}

/** The prefixes that images are moved to. */
export function mirrorsOf({ registry, registries = {} }: CommonProps): string[] {
  const prefixes = [...(registry ? [registry] : []), ...Object.values(registries)];
  return [...new Set(prefixes.map((prefix) => prefix.replace(/\/$/, '')))].sort();
}

function move(scope: Construct, reference: string, marks?: ImageMarks): { source: ImageName; moved?: ImageName } {
  const { registry, registries = {} } = environmentOf(scope).common;
  const source = parseImage(reference);
  const prefix = Object.hasOwn(registries, source.registry) ? registries[source.registry] : registry;
  const moved = prefix ? named(prefix.replace(/\/$/, ''), source.path, source.tag, source.digest) : undefined;
  IMAGES.add(scope, { source: source.reference, mirrored: moved?.reference, ...marks });
  return { source, moved };
}

/** Adds an image to the inventory, and returns its name in the mirror if there is one. */
export function useImage(scope: Construct, reference: string): ImageName {
  const { source, moved } = move(scope, reference);
  return moved ?? source;
}

/** Like `useImage`, for a user's image: without a mirror, the name stays exactly as written. */
export function mirroredImage(scope: Construct, reference: string, marks?: ImageMarks): string {
  if (mirrorsOf(environmentOf(scope).common).some((prefix) => reference.startsWith(`${prefix}/`))) return reference;
  return move(scope, reference, marks).moved?.reference ?? reference;
}

/** The ways in which a chart may write an image's name. kustomize compares names as text. */
export function spellingsOf({ registry, path, repository }: ImageName): string[] {
  const short = path.replace(/^library\//, '');
  return registry === 'docker.io' ? [...new Set([repository, `${registry}/${short}`, path, short])] : [repository];
}

/** Adds a chart's images to the inventory, and returns the values that point them at the mirror. */
export function mirrorValues(scope: Construct, images: readonly ChartImage[], chart?: string): JsonObject {
  return deepMerge(
    ...images.flatMap(({ image, registryKeys = [], repositoryKeys = [], byOperator, values }) => {
      const { moved } = move(
        scope,
        image,
        byOperator && (byOperator === 'own-tag' ? { listed: true } : { startedBy: chart }),
      );
      if (!moved) return [];
      return [
        ...registryKeys.map((key) => nest(key, moved.registry)),
        ...repositoryKeys.map((key) => nest(key, moved.repository)),
        values?.(moved),
      ];
    }),
  );
}

/** `nest('a.b', 1)` is `{ a: { b: 1 } }`. */
export function nest(dottedKey: string, value: JsonValue | undefined): JsonObject {
  return dottedKey.split('.').reduceRight((inner, key) => ({ [key]: inner }), value) as JsonObject;
}

/** A pod's `imagePullSecrets`, with the Secret listed as required in that namespace; absent when none is set. */
export function usePullSecrets(scope: Construct, namespace: string): { name: string }[] | undefined {
  const name = environmentOf(scope).common.imagePullSecret;
  if (name === undefined) return undefined;
  requireSecret(scope, {
    namespace,
    name,
    type: 'kubernetes.io/dockerconfigjson',
    keys: ['.dockerconfigjson'],
    description: 'Credentials for the image mirror',
    field: 'common.imagePullSecret',
    from: 'user',
  });
  return [{ name }];
}
