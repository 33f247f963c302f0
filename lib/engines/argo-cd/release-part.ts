import { type JsonObject, type JsonValue, listAt, mapAt, stringAt } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import { helmNamesOf } from '../../kernel/helm/names';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterModel, UnitModel } from '../../kernel/model';
import { choiceFor } from '../../kernel/protection/marks';
import { CHART_GUARDS } from './guards';
import { helmChartOf } from './helm-chart';
import { HOOK_PATCHES } from './hooks';
import { CHART_FIELDS } from './ignored-fields';
import { releaseId } from './names';
import { type Part, type Refuse, refuseOthers } from './part';

/** The fields of a HelmRelease that are carried over, or that only pace Flux and Helm. Any other is refused. */
const KNOWN = {
  spec: `chart chartRef dependsOn driftDetection install interval maxHistory postRenderers releaseName storageNamespace
    suspend targetNamespace timeout upgrade values valuesFrom`.split(/\s+/),
  action: 'crds createNamespace disableHooks disableWait disableWaitForJobs remediation strategy timeout'.split(' '),
};

export const VALUES_FILE = 'values.yaml';
const CHART_HOME = '../../charts';

/**
 * A release as a kustomization that renders its chart, since Argo CD's own Helm source cannot patch one. The values are a
 * file, because kustomize loses a `null` among inline values.
 */
export function releasePart(release: KubernetesObject, unit: UnitModel, cluster: ClusterModel, refuse: Refuse): Part {
  const spec = mapAt(release, 'spec');
  const install = mapAt(spec, 'install');
  checkFields(release, cluster, refuse);
  const names = helmNamesOf(release);
  const chart = helmChartOf(release, cluster, refuse);
  const all = (key: string): JsonValue[] =>
    listAt(spec, 'postRenderers').flatMap((one) => listAt(one, 'kustomize', key));
  const kustomization = {
    apiVersion: 'kustomize.config.k8s.io/v1beta1',
    kind: 'Kustomization',
    helmGlobals: chart.repo ? undefined : { chartHome: CHART_HOME },
    helmCharts: [
      {
        ...chart,
        releaseName: names.releaseName,
        namespace: names.targetNamespace,
        valuesFile: VALUES_FILE,
        includeCRDs: install.crds !== 'Skip',
        skipHooks: install.disableHooks,
        skipTests: true,
      },
    ],
    patches: [...all('patches'), ...CHART_GUARDS, ...HOOK_PATCHES],
    images: all('images').length > 0 ? all('images') : undefined,
  };
  const { name, namespace } = release.metadata;
  return {
    id: releaseId(names),
    folder: `releases/${releaseId(names)}`,
    files: new Map([
      ['kustomization.yaml', toYaml(kustomization)],
      [VALUES_FILE, toYaml(mapAt(spec, 'values'))],
    ]),
    alsoReads: chart.repo ? undefined : `${CHART_HOME}/${chart.name}`,
    pullsChart: chart.repo !== undefined,
    namespace: names.targetNamespace,
    kept: choiceFor(release) ?? unit.kept ?? false,
    paused: spec.suspend === true,
    timeout: stringAt(install, 'timeout') ?? stringAt(spec, 'timeout'),
    prunes: true,
    selfHeals: (stringAt(spec, 'driftDetection', 'mode') ?? 'enabled') === 'enabled',
    syncOptions: install.createNamespace ? ['CreateNamespace=true'] : [],
    ignoreDifferences: [
      ...CHART_FIELDS,
      ...listAt(spec, 'driftDetection', 'ignore').flatMap((rule) => ignoredFieldsOf(mapAt(rule), refuse)),
    ],
    release: {
      address: `${namespace}/${name}`,
      dependsOn: listAt(spec, 'dependsOn').map(
        (other) => `${stringAt(other, 'namespace') ?? namespace}/${stringAt(other, 'name')}`,
      ),
    },
    // bootstrap/ installs the network with Helm, whose fields Argo CD could otherwise never remove.
    annotations: unit.network ? { 'argocd.argoproj.io/client-side-apply-migration-manager': 'helm' } : undefined,
  };
}

function checkFields({ metadata, ...release }: KubernetesObject, { inventory }: ClusterModel, refuse: Refuse): void {
  const spec = mapAt(release, 'spec');
  refuseOthers(spec, KNOWN.spec, 'spec', refuse);
  for (const action of ['install', 'upgrade'])
    refuseOthers(mapAt(spec, action), KNOWN.action, `spec.${action}`, refuse);
  const sources = listAt(spec, 'valuesFrom').map((entry) => {
    const { kind, name } = mapAt(entry);
    const known = inventory.secrets.find((one) => one.name === name && one.namespace === metadata.namespace);
    return `${kind} ${name}${kind === 'Secret' && known ? ` (${known.description})` : ''}`;
  });
  for (const source of new Set(sources)) {
    refuse(
      `cannot read chart values from ${source}`,
      'give what is not secret as values, and the rest through a value that names an existing Secret; if the chart has none, deliver this cluster with Flux',
    );
  }
}

/** A rule of `driftDetection.ignore` as `ignoreDifferences`. Flux takes patterns, and Argo CD names. */
function ignoredFieldsOf({ paths, target }: JsonObject, refuse: Refuse): JsonObject[] {
  const { version: _, ...selector } = mapAt(target);
  refuseOthers(selector, ['group', 'kind', 'name', 'namespace'], 'spec.driftDetection.ignore.target', refuse);
  const [group = '*', kinds = '*', name, namespace] = ['group', 'kind', 'name', 'namespace'].map((field) => {
    const text = stringAt(selector, field)?.replace(/\\(?=[.-])/g, '') || undefined;
    if (text && !(field === 'kind' ? /^[\w|]+$/ : /^[\w.:-]+$/).test(text)) {
      refuse(`takes no pattern as the ${field} in spec.driftDetection.ignore`, 'write a rule for each one');
    }
    return text;
  });
  if (listAt(paths).includes(''))
    refuse('cannot ignore a whole object in spec.driftDetection.ignore', 'name its fields');
  return kinds.split('|').map((kind) => ({ group, kind, name, namespace, jsonPointers: paths }));
}
