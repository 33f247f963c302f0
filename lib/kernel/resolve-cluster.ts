import type { Chart } from 'cdk8s';
import { deepMerge, stringAt, valueAt } from '../base/json';
import { compare, valuesByKey } from '../base/sorting';
import { dependenciesOf } from './dependencies';
import { collectEntries } from './entries';
import { environmentOf } from './environment';
import { sparingHooks } from './helm/hooks';
import { helmNamesOf } from './helm/names';
import { pinVersions } from './helm/versions';
import { mirrorsOf } from './images';
import { type GuardRecord, INVENTORY_FORMAT, type ReleaseRecord } from './inventory';
import { apiOf, HELM_RELEASE, type KubernetesObject } from './kubernetes';
import { kubernetesVersionOf } from './kubernetes-version';
import type { ClusterModel, Entry, UnitInfo, UnitModel } from './model';
import { NAMESPACES_UNIT } from './namespaces';
import { checkDeclaredApis } from './order/declared-apis';
import { orderUnits } from './order/ordering';
import { traitsOf } from './order/unit-traits';
import { checkOwners } from './ownership';
import { afterFinalizers, runChecks, runTransforms } from './phases';
import { choiceFor } from './protection/marks';
import { protectUnits } from './protection/units';
import { ASSUMED_APIS, ENDPOINTS, GUARDS, IMAGES, LOCAL_CHARTS, RUNTIME_OBJECTS } from './records';
import type { BuiltCluster } from './registry';
import { divertSecrets } from './secrets/divert';
import { checkNothingConcealed } from './secrets/refuse-concealed';
import { literalSecretsOf, secretsOf } from './secrets/registries';
import { checkSealedSecrets } from './secrets/sealed';
import { revealSecret } from './secrets/secrets';
import { withholdSecrets } from './secrets/withhold';
import { UNITS } from './unit-info';

/** A chart's final objects, patched, checked and in order. What is wrong goes to the chart's diagnostics. */
export function resolveCluster(chart: Chart): ClusterModel {
  return afterFinalizers(chart, (cluster) => {
    const patched = pinVersions(chart, runTransforms(collectEntries(cluster), cluster)).map(sparingHooks);
    const entries = divertSecrets(chart, joinNamespaces(patched));
    checkOwners(entries);
    runChecks(entries, cluster);
    // After the checks, which must see the lists that move into a Secret with their secrets.
    const committed = withholdSecrets(chart, entries);
    checkSealedSecrets(chart, committed);
    const model = modelOf(cluster, committed);
    checkNothingConcealed(model);
    return model;
  });
}

function modelOf(cluster: BuiltCluster, entries: readonly Entry[]): ClusterModel {
  const { chart } = cluster;
  const environment = environmentOf(chart);
  const units = unitsOf(cluster, entries);
  const assumedApis = [...new Set(cluster.all(ASSUMED_APIS))].sort();
  const releases = units.flatMap((unit) => unit.entries.flatMap(releaseRecord));
  const mirrors = mirrorsOf(environment.common);
  return {
    name: chart.node.id,
    drivenBy: environment.drivenBy,
    drives: environment.drives,
    all: cluster.all,
    units,
    releases,
    literalSecrets: valuesByKey(literalSecretsOf(chart)).map(revealSecret),
    chartsNamed: Object.keys(environment.charts ?? {}),
    localCharts: new Map(cluster.all(LOCAL_CHARTS).map(({ name, files }) => [name, files])),
    report: environment.report,
    inventory: {
      formatVersion: INVENTORY_FORMAT,
      cluster: chart.node.id,
      labels: environment.labels,
      kubernetesVersion: kubernetesVersionOf(environment),
      apis: environment.apis ?? (assumedApis.length > 0 ? assumedApis : undefined),
      imageMirrors: mirrors.length > 0 ? mirrors : undefined,
      units: units.map(({ info: _info, entries: _entries, ...record }) => record),
      releases,
      secrets: valuesByKey(secretsOf(chart)),
      images: valuesByKey(new Map(cluster.all(IMAGES).map((image) => [image.source, image]))),
      endpoints: valuesByKey(new Map(cluster.all(ENDPOINTS).map((endpoint) => [endpoint.name, endpoint]))),
      guards: [...cluster.all(GUARDS), ...entries.flatMap(guardRecords)].sort((a, b) => compare(a.name, b.name)),
      runtimeObjects: cluster
        .all(RUNTIME_OBJECTS)
        .sort((a, b) => compare(`${a.kind} ${a.name}`, `${b.kind} ${b.name}`)),
    },
  };
}

/** A user's own Namespace object for a namespace that we make too is folded into ours, so that it has one owner. */
function joinNamespaces(entries: readonly Entry[]): readonly Entry[] {
  const namespaces = entries.filter(({ object }) => apiOf(object) === '/Namespace');
  const ours = new Map(
    namespaces.filter(({ unit }) => unit.name === NAMESPACES_UNIT).map((entry) => [entry.object.metadata.name, entry]),
  );
  const joined = namespaces.filter((entry) => ours.has(entry.object.metadata.name));
  for (const { object, unit } of joined) {
    const entry = ours.get(object.metadata.name);
    if (entry && unit.name !== NAMESPACES_UNIT) {
      ours.set(object.metadata.name, { ...entry, object: deepMerge(entry.object, object) as KubernetesObject });
    }
  }
  return [...valuesByKey(ours), ...entries.filter((entry) => !joined.includes(entry))];
}

function unitsOf(cluster: BuiltCluster, entries: readonly Entry[]): UnitModel[] {
  const members = new Map<UnitInfo, Entry[]>(cluster.all(UNITS).map((info) => [info, []]));
  for (const entry of entries) {
    const list = members.get(entry.unit) ?? [];
    members.set(entry.unit, list);
    list.push(entry);
  }
  // A user's empty unit stays, so that the engine prunes its last objects. Ours is dropped unless something depends on
  // it.
  const dependencies = dependenciesOf(cluster);
  const named = new Set([...dependencies.values()].flatMap((one) => one.named));
  const traits = [...members]
    .filter(([info, list]) => list.length > 0 || info.sopsFiles.size > 0 || info.foreign || named.has(info.name))
    .sort(([a], [b]) => compare(a.name, b.name))
    .map(([info, list]) => traitsOf(info, list));
  const { apis, common } = environmentOf(cluster.chart);
  checkDeclaredApis(traits, apis);
  const { order, edges } = orderUnits(traits, dependencies);
  return protectUnits(order, common.dataProtection, dependencies).map(
    ({ traits: unit, entries: marked, holdsData, kept }) => {
      const { info } = unit;
      const provides = [...unit.provides, ...unit.defines].sort();
      return {
        name: info.name,
        dependsOn: [...(edges.get(unit) ?? [])].map((earlier) => earlier.info.name).sort(),
        provides: provides.length > 0 ? provides : undefined,
        holdsData,
        kept: kept || undefined,
        network: info.network || undefined,
        foreign: info.foreign || undefined,
        info,
        entries: marked,
      };
    },
  );
}

function releaseRecord({ object, unit, release, pin }: Entry): ReleaseRecord[] {
  if (apiOf(object) !== HELM_RELEASE) return [];
  const { name, namespace = 'default' } = object.metadata;
  return [
    {
      unit: unit.name,
      name,
      namespace,
      releaseName: helmNamesOf(object).releaseName,
      chart: release?.chart ?? stringAt(object, 'spec', 'chart', 'spec', 'chart') ?? name,
      version: stringAt(object, 'spec', 'chart', 'spec', 'version'),
      digest: pin?.digest,
      repository: release?.repository,
      stateless: choiceFor(object) ? undefined : true,
    },
  ];
}

/** Read from the final object, so that a change by extra values or a patch counts too. */
function guardRecords({ object, unit, guarded = {} }: Entry): GuardRecord[] {
  return Object.entries(guarded).map(([path, consequence]) => ({
    unit: unit.name,
    name: `${object.kind} ${object.metadata.name} ${path.replace(/^spec\.(values\.)?/, '')}`,
    value: valueAt(object, ...path.split('.')) ?? null,
    consequence,
  }));
}
