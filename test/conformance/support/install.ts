import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TreeUnit } from '../../../lib/engines/cluster-tree';
import { parseAsHelm } from '../../../lib/engines/parse-objects';
import { apiOf, definedApi, describeObject, FLUX_NAMESPACE, isCrd } from '../../../lib/kernel/kubernetes';
import { coversApi } from '../../../lib/review/objects';
import type { RenderedCluster, RenderedRelease } from '../../../lib/review/rendered-cluster';
import type { SynthesizedCluster } from '../../../lib/testing';
import { type ApiServer, withApiServer } from './api-server';
import { realCrd } from './real-crds';
import { renderAvailable } from './render';
import { outlinePath } from './value-keys';

export interface Installation {
  /** What the server refused, and what got in only because of a lucky order. */
  problems: string[];
  applied: number;
  /** Kinds that were left out, because the data folder has no CRD for them and no chart at hand does. */
  withoutCrd: string[];
}

/**
 * Applies a tree unit by unit. A release's CRDs arrive only at its step: from the whole chart, with all that it renders,
 * or else from the data folder. To save time, only the CRDs of kinds that the tree uses are added.
 */
export async function install(cluster: RenderedCluster, server: ApiServer, fluxFolder = ''): Promise<Installation> {
  const { inventory } = cluster.tree;
  const units = inventory.units.flatMap(({ name }) => cluster.tree.units.filter((unit) => unit.name === name));
  const result: Installation = { problems: [], applied: 0, withoutCrd: [] };
  const objects = [...units.map((unit) => unit.kustomization), ...cluster.objects].map(({ object }) => object);
  const used = [...new Set(objects.map(apiOf))];
  const definedBy = new Map<string, string>();

  const apply = async (unit: TreeUnit | undefined, object: any, dryRun = false) => {
    const api = apiOf(object);
    if (result.withoutCrd.includes(api) || (isCrd(object) && !used.includes(definedApi(object)))) return;
    const provider = definedBy.get(api);
    if (unit && provider && provider !== unit.name && !unit.after.has(provider)) {
      result.problems.push(`${unit.name}: ${describeObject(object)}: the unit does not wait for ${provider}`);
    }
    const { sops, ...plain } = object;
    const objection = await server.apply(sops ? { ...plain, data: undefined, type: undefined } : object, { dryRun });
    if (objection) result.problems.push(`${unit?.name ?? 'before the tree'}: ${objection}`);
    else result.applied++;
    if (unit && isCrd(object)) definedBy.set(definedApi(object), unit.name);
  };
  const define = async (unit: TreeUnit | undefined, claims: readonly string[], versions: string[]) => {
    for (const api of used.filter((one) => !definedBy.has(one) && claims.some((claim) => coversApi(claim, one)))) {
      const crd = constraintCrd(api, objects) ?? (await realCrd(api, versions));
      if (crd) await apply(unit, crd);
      else result.withoutCrd.push(api);
    }
  };

  await server.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: FLUX_NAMESPACE } });
  const flux = used.filter((api) => api.includes('.toolkit.fluxcd.io/'));
  await define(undefined, [...flux, ...(inventory.apis ?? [])], fluxFolder ? [fluxFolder] : []);
  for (const unit of units) {
    await apply(unit, unit.kustomization.object);
    const own = cluster.objects.filter((entry) => entry.unit === unit);
    for (const { object } of inApplyOrder(own.filter(({ release }) => !release))) await apply(unit, object);
    // A hook may repeat an object, and most are deleted again.
    for (const { object, step } of inApplyOrder(own.filter(({ release }) => release))) {
      await apply(unit, object, step === 'hook' && !goesFirst(object));
    }
    const versions = cluster.releases.filter(({ entry }) => entry.unit === unit).flatMap(versionsOf);
    await define(unit, inventory.units.find(({ name }) => name === unit.name)?.provides ?? [], versions);
  }
  return result;
}

/** Installs a cluster's tree on an empty API server, and expects no objection. */
export async function expectInstalls(cluster: SynthesizedCluster): Promise<Installation> {
  const rendered = await renderAvailable(cluster);
  const result = await withApiServer((server) => install(rendered, server));
  expect(result.problems).toEqual([]);
  expect(result.applied).toBeGreaterThan(0);
  return result;
}

function goesFirst(object: any): boolean {
  return isCrd(object) || object.kind === 'Namespace';
}

function inApplyOrder<T extends { object: any }>(entries: T[]): T[] {
  return entries.toSorted((a, b) => Number(goesFirst(b.object)) - Number(goesFirst(a.object)));
}

function versionsOf({ source }: RenderedRelease): string[] {
  if (!('version' in source)) return [];
  const outline = outlinePath(source.name, source.version);
  const [chart]: any[] = outline ? parseAsHelm(readFileSync(join(outline, 'Chart.yaml'), 'utf8'), outline) : [];
  return [source.version, ...(chart?.appVersion ? [String(chart.appVersion)] : [])];
}

/** Stands in for Gatekeeper, which makes a CRD of each ConstraintTemplate. Only `parameters` is held to a schema. */
export function constraintCrd(api: string, objects: readonly any[]): object | undefined {
  const [group, kind = ''] = api.split('/');
  const template = objects.find((one) => one.kind === 'ConstraintTemplate' && one.spec.crd.spec.names.kind === kind);
  if (group !== 'constraints.gatekeeper.sh' || !template) return undefined;
  const anything = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const parameters = template.spec.crd.spec.validation?.openAPIV3Schema ?? anything;
  const openAPIV3Schema = { type: 'object', properties: { spec: { ...anything, properties: { parameters } } } };
  const plural = kind.toLowerCase();
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind, plural },
      scope: 'Cluster',
      versions: [{ name: 'v1beta1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
