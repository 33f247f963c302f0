import { ApiObject } from 'cdk8s';
import {
  addShared,
  type ChartSource,
  deepMerge,
  engineCapabilities,
  environmentOf,
  imageMoves,
  type JsonObject,
  Release,
  type ReleaseProps,
  requireSecret,
  toYaml,
  type Unit,
} from '../addon';
import { intoNamespace } from './chart-kustomization';
import type { BundleJob } from './content';
import { fleetName } from './names';

const VALUES_KEY = 'values.yaml';

export interface BundleRelease {
  readonly chart: ChartSource;
  readonly values: JsonObject;
  readonly createNamespace: boolean;
  readonly postRenderers?: readonly JsonObject[];
  /** The bundle's options as HelmRelease fields; absent when Rancher Fleet carries them out. */
  readonly fluxSpec?: JsonObject;
  readonly final?: ReleaseProps['final'];
}

/** Adds a bundle's Helm release to its unit. */
export function addRelease(
  unit: Unit,
  job: BundleJob,
  { chart, values, createNamespace, postRenderers = [], fluxSpec, final }: BundleRelease,
): void {
  const { config, resolved } = job;
  const { namespace, options } = resolved;
  const name = options.helm?.releaseName || fleetName(job.name);
  const references = valuesReferences(unit, job, name, fluxSpec !== undefined);
  // In Fleet valuesFrom wins over values, and in Flux it loses, so there the values become its first entry.
  const movesValues =
    references.length > 0 && Object.keys(values).length > 0 && engineCapabilities(unit)?.installsWithHelm !== false;
  const own = { kind: 'ConfigMap', name: `${name}-bundle-values`, valuesKey: VALUES_KEY };
  if (movesValues) {
    unit.add({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: own.name, namespace, labels: { 'reconcile.fluxcd.io/watch': 'Enabled' } },
      data: { [VALUES_KEY]: toYaml(values) },
    });
  }
  const renderers = [
    ...postRenderers,
    ...(fluxSpec && options.namespace ? [intoNamespace(namespace)] : []),
    ...(imageMoves(unit, config.images) ?? []),
  ];
  const release = new Release(unit, name, {
    namespace,
    createNamespace,
    final,
    chart: withAuthority(unit, withLogin(unit, chart, job), job, name),
    values: movesValues ? undefined : values,
    spec: deepMerge(
      fluxSpec,
      {
        valuesFrom: references.length > 0 ? [...(movesValues ? [own] : []), ...references] : undefined,
        postRenderers: renderers.length > 0 ? renderers : undefined,
      },
      config.flux?.helmRelease,
    ),
  });
  if (!fluxSpec || !options.forceSyncGeneration) return;
  for (const key of ['requestedAt', 'forceAt']) {
    ApiObject.of(release).metadata.addAnnotation(`reconcile.fluxcd.io/${key}`, String(options.forceSyncGeneration));
  }
}

/** Lists the Secrets of `valuesFrom` as required and, for Flux, gives its entries. */
function valuesReferences(unit: Unit, { resolved }: BundleJob, release: string, forFlux: boolean): JsonObject[] {
  return (resolved.options.helm?.valuesFrom ?? []).flatMap((entry) =>
    (['configMapKeyRef', 'secretKeyRef'] as const).flatMap((field) => {
      const reference = entry[field];
      if (!reference) return [];
      const { name, namespace = resolved.namespace, key = VALUES_KEY } = reference;
      const kind = field === 'secretKeyRef' ? 'Secret' : 'ConfigMap';
      if (kind === 'Secret') {
        requireSecret(unit, {
          namespace,
          name,
          keys: [key],
          description: `Values of the release ${release}`,
          from: 'user',
        });
      }
      if (forFlux && namespace !== resolved.namespace) {
        resolved
          .atItem(entry, 'helm', 'valuesFrom')
          .at(field, 'namespace')
          .error(`Flux reads values only in the release's namespace, ${resolved.namespace}`, `put the ${kind} there`);
      }
      return forFlux ? [{ kind, name, valuesKey: key }] : [];
    }),
  );
}

function withLogin(unit: Unit, chart: ChartSource, { config, resolved, report }: BundleJob): ChartSource {
  const { helmSecretName: name, helmRepoURLRegex: pattern } = config;
  if (!name || 'files' in chart) return chart;
  const url = 'gitUrl' in chart ? chart.gitUrl : chart.repository;
  const { repo, chart: address = '' } = resolved.options.helm ?? {};
  try {
    const { RE2JS } = require('re2js') as typeof import('re2js');
    if (
      pattern &&
      !RE2JS.compile(pattern)
        .matcher(repo || address)
        .lookingAt()
    )
      return chart;
  } catch {
    report.at('helmRepoURLRegex').error('is not a regular expression');
  }
  // Rancher Fleet reads the login where it runs, and not on the cluster.
  const byFlux = !engineCapabilities(unit)?.runsBundles;
  if (byFlux && ('gitUrl' in chart || !environmentOf(unit).common.chartRepository)) {
    const login = url.startsWith('ssh:') ? ['identity', 'known_hosts'] : ['password', 'username'];
    // Flux reads the authority of a git repository in the login's Secret alone.
    const keys = config.helmCa && url.startsWith('https:') && 'gitUrl' in chart ? [...login, 'ca.crt'] : login;
    if (!config.helmCa) {
      report.advise(
        `Flux does not read the key cacerts of Secret ${name}`,
        "if it has one, name the Secret's file as an input too, or in TypeScript set helmCa",
      );
    }
    requireSecret(unit, {
      namespace: resolved.namespace,
      name,
      keys,
      description: `The login for ${url}`,
      from: 'user',
    });
  }
  return { ...chart, secretName: name };
}

/** A certificate is no secret, so the Secret in which Flux wants it is part of the tree. */
function withAuthority(unit: Unit, chart: ChartSource, { config, resolved }: BundleJob, release: string): ChartSource {
  if (!config.helmCa || !('repository' in chart) || engineCapabilities(unit)?.runsBundles) return chart;
  const metadata = { name: `${release}-chart-ca`, namespace: resolved.namespace };
  const certificates = config.helmCa.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  if (certificates.length === 0) environmentOf(unit).report.at('helmCa').error('holds no certificate in PEM');
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata,
    stringData: { 'ca.crt': `${certificates.join('\n')}\n` },
  };
  addShared(unit, { name: 'chart-authorities', commitSecrets: true }, secret);
  return { ...chart, caSecretName: metadata.name };
}
