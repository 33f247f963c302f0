import { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  type ChartSource,
  environmentOf,
  freeId,
  imageMoves,
  isVersionRange,
  type JsonObject,
  labelOf,
  Release,
  type Reporter,
  requireSecret,
  setEnvironment,
  Unit,
} from '../../addon';
import { addPlugin } from '../plugin-order';
import { isAddressChart } from './address-charts';
import { chartOf } from './chart-reference';
import type { HelmPluginConfig, HelmPluginProps, HelmReleaseConfig } from './props';
import { isStorageChart } from './storage-charts';
import { valuesOf } from './values';

/** Your own Helm releases, each in a unit named `helm-<namespace>-<name>`. */
export class HelmPlugin extends Addon {
  static readonly rules: AddonRules<HelmPluginConfig, 'helm'> = {
    key: 'helm',
    schema: 'HelmPluginProps',
    builtIn: { section: 'plugins', order: 170 },
    check({ repositories = [], releases = [] }, report) {
      for (const [index, { name, url }] of repositories.entries()) {
        const at = report.at('repositories', index);
        if (repositories.findIndex((one) => one.name === name) < index)
          at.at('name').error('is given twice', 'keep one');
        if (!/^(https?|oci):\/\//.test(url)) at.at('url').error('must start with https://, http:// or oci://');
        if (/^\w+:\/\/[^/]*@/.test(url)) {
          at.at('url').error('holds a login, which would be committed', 'name a Secret with credentials');
        }
      }
      for (const [index, { version }] of releases.entries()) {
        if (!version || isVersionRange(version)) continue;
        report.at('releases', index, 'version').error('must be a version such as 1.2.3 or a range such as ~1.2');
      }
    },
  };

  constructor(scope: Construct, id: string, props: HelmPluginProps) {
    super(scope, id);
    this.assemble(HelmPlugin.rules, props, () => {
      const environment = environmentOf(this);
      const { repositories = [], releases = [], inOrder = true } = props;
      for (const [index, release] of releases.entries()) {
        if (release.enabled === false) continue;
        const report = environment.report.at('releases', index);
        const chart = chartOf(this, release, repositories, report);
        const values = valuesOf(this, release, report);
        const own = new Construct(this, freeId(this, unitOf(release)));
        setEnvironment(own, { ...environment, report });
        if (!chart) continue;
        addRelease(own, release, chart, values, { inOrder, dependsOn: dependenciesOf(release, releases, report) });
      }
    });
  }
}

function unitOf({ namespace, name }: HelmReleaseConfig): string {
  return labelOf('helm', namespace, name);
}

function dependenciesOf(
  { dependsOn = [] }: HelmReleaseConfig,
  all: readonly HelmReleaseConfig[],
  report: Reporter,
): string[] {
  return dependsOn.map((wanted, index) => {
    const [found, other] = all
      .filter(({ enabled }) => enabled !== false)
      .filter(({ name, namespace }) => wanted === name || wanted === `${namespace}/${name}`);
    if (other) report.at('dependsOn', index).error('is the name of several releases', 'write it as namespace/name');
    return found ? unitOf(found) : wanted;
  });
}

function addRelease(
  scope: Construct,
  release: HelmReleaseConfig,
  chart: ChartSource,
  values: JsonObject,
  { inOrder, dependsOn }: { readonly inOrder: boolean; readonly dependsOn: readonly string[] },
): void {
  const { name, namespace, valuesFrom, holdsData = true } = release;
  const providesStorage = release.providesStorage ?? isStorageChart(chart);
  const providesAddresses = release.providesAddresses ?? isAddressChart(chart);
  const unit = new Unit(scope, unitOf(release), {
    dependsOn,
    holdsData: holdsData && 'whatever the chart stores',
    chartOnly: true,
    provides: release.provides,
    providesStorage,
    providesAddresses,
  });
  addPlugin(scope, { units: [unit.unitName], waitsIn: [namespace], providesAddresses }, (earlier) =>
    inOrder && !providesStorage && !providesAddresses ? earlier.flatMap(({ units }) => units) : [],
  );
  requireSecrets(scope, release, chart);
  new Release(unit, name, {
    namespace,
    chart,
    values,
    spec: { valuesFrom, postRenderers: imageMoves(scope, release.images) },
  });
}

function requireSecrets(
  scope: Construct,
  { name, namespace, valuesFrom = [] }: HelmReleaseConfig,
  chart: ChartSource,
): void {
  const common = { namespace, from: 'user' } as const;
  for (const { kind, name: secret, valuesKey = 'values.yaml', optional } of valuesFrom) {
    if (kind !== 'Secret' || optional) continue;
    requireSecret(scope, { ...common, name: secret, keys: [valuesKey], description: `Values of the release ${name}` });
  }
  if ('repository' in chart && chart.secretName && !environmentOf(scope).common.chartRepository) {
    const description = `The login for ${chart.repository}`;
    requireSecret(scope, { ...common, name: chart.secretName, keys: ['password', 'username'], description });
  }
}
