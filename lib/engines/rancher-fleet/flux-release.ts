import { posix } from 'node:path';
import { type JsonObject, listAt, mapAt, settle } from '../../base/json';
import { isArchiveUrl } from '../../kernel/helm/names';
import type { KubernetesObject, ObjectMetadata } from '../../kernel/kubernetes';

/** A chart as a delivered bundle has it. */
export interface BundleChart {
  readonly bundle: string;
  readonly metadata: ObjectMetadata;
  readonly helm: JsonObject;
  readonly postRenderers?: readonly JsonObject[];
}

/** The HelmRelease, and its source, that would install what a bundle does. */
export function asFluxRelease({ bundle, metadata, helm, postRenderers }: BundleChart): KubernetesObject[] {
  const { chart, kind, source } = sourceOf(helm);
  const valuesFrom = listAt(helm, 'valuesFrom').map((entry) => {
    const { secretKeyRef, configMapKeyRef } = mapAt(entry);
    const { name, key } = mapAt(secretKeyRef ?? configMapKeyRef);
    return { kind: secretKeyRef ? 'Secret' : 'ConfigMap', name, valuesKey: key };
  });
  const spec = {
    releaseName: helm.releaseName,
    chart: { spec: { chart, version: helm.version, sourceRef: { kind, name: source ? metadata.name : bundle } } },
    install: helm.skipSchemaValidation ? { disableSchemaValidation: true } : undefined,
    values: helm.values,
    valuesFrom: valuesFrom.length > 0 ? valuesFrom : undefined,
    postRenderers,
  };
  return settle([
    { apiVersion: 'helm.toolkit.fluxcd.io/v2', kind: 'HelmRelease', metadata, spec },
    ...(source ? [{ apiVersion: 'source.toolkit.fluxcd.io/v1', kind, metadata, spec: source }] : []),
  ]) as KubernetesObject[];
}

function sourceOf({ repo, chart: given }: JsonObject): { chart: string; kind: string; source?: JsonObject } {
  const chart = String(given);
  if (repo !== undefined) return { chart, kind: 'HelmRepository', source: { url: repo } };
  if (isArchiveUrl(chart)) return { chart, kind: 'HelmRepository', source: { url: chart } };
  if (chart.startsWith('oci://')) {
    return { chart: posix.basename(chart), kind: 'HelmRepository', source: { type: 'oci', url: posix.dirname(chart) } };
  }
  const [, url, path = '.', ref] = /^git::(\w+:\/\/.+?)(?:\/\/([^?]+))?(?:\?ref=(.+))?$/.exec(chart) ?? [];
  if (url === undefined) return { chart, kind: 'Bundle' };
  return { chart: path, kind: 'GitRepository', source: { url, ref: { name: decodeURIComponent(ref ?? 'HEAD') } } };
}
