import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { type FieldPath, isError, type Reporter } from '../base/diagnostics';
import { definedOf, isJsonObject } from '../base/json';
import { BUNDLE_CONTEXT } from '../bundles/context';
import { ChartState } from '../kernel/chart-state';
import { requireKubeconfigs } from '../kernel/driven';
import { reporterFor, setEnvironment, setPropsSource } from '../kernel/environment';
import type { KubernetesObject } from '../kernel/kubernetes';
import { resolveCluster } from '../kernel/resolve-cluster';
import { offerServices } from '../kernel/services';
import { flushDiagnostics, reportInStockApp } from '../kernel/stock-chart';
import { validateProps } from '../kernel/validation';
import { type AddonClass, checkAddonProps } from '../kit/addon-rules';
import { checkPriorityClass } from '../kit/sizing/priority-class';
import { refuseIgnoredLogins } from '../kit/web/ignored-logins';
import { listOutsideAddresses } from '../kit/web/outside-addresses';
import { RANCHER_CLUSTER } from '../rancher/records';
import type { AddonSelection } from './addon-selection';
import { addonParts, builtInParts, checkAddonClasses, type Part } from './parts';
import type { ClusterChartProps } from './props';

/** One cluster, named by its id. Add modules and constructs of your own to it, in any order. */
export class ClusterChart<Classes extends AddonClass = never> extends Chart {
  constructor(scope: Construct, name: string, props: ClusterChartProps & AddonSelection<Classes> = {}) {
    super(scope, name);
    const state = ChartState.of(this);
    state.isCluster = true;
    const report = reporterFor(this);
    const parts = checkedParts(props, report);
    if (state.diagnostics.some(isError)) {
      setEnvironment(this, { cluster: name, common: {}, report });
    } else {
      setEnvironment(this, {
        cluster: name,
        labels: props.labels,
        kubernetesVersion: props.kubernetesVersion,
        distributionVersion: props.distributionVersion,
        apis: props.apis,
        charts: props.charts,
        drivenBy: props.drivenBy,
        drives: props.drives,
        common: { ...props.common, ...state.treeApp?.common },
        givenServices: definedOf(props.services),
        allowLiteralSecrets: props.allowLiteralSecrets,
        report,
      });
      checkPriorityClass(props.common ?? {}, report.at('common'));
      listOutsideAddresses(this);
      refuseIgnoredLogins(this);
      if (props.bundleContext) BUNDLE_CONTEXT.add(this, props.bundleContext);
      if (props.rancherCluster) RANCHER_CLUSTER.add(this, props.rancherCluster);
      if (props.drives) requireKubeconfigs(this, props.drives);
      // With every service offered first, none of these has to be built twice.
      for (const { path, rules, config } of parts) offerServices(this, rules.offers?.(config), report.at(...path));
      for (const { id, path, build } of parts) {
        setPropsSource(this, id, { report: report.at(...path), prepared: true });
        build(this);
      }
    }
    reportInStockApp(this, false);
  }

  /** The cluster's add-on of a class, whether props or a constructor made it: `chart.findAddon(MonitoringModule)`. */
  findAddon<Instance extends Construct>(type: abstract new (...args: never) => Instance): Instance | undefined {
    return this.node.findAll().find((construct): construct is Instance => construct instanceof type);
  }

  /** The final objects, patches applied, unit after unit in install order. */
  override toJson(): KubernetesObject[] {
    const objects = resolveCluster(this).units.flatMap((unit) => unit.entries.map(({ object }) => object));
    flushDiagnostics(this);
    return objects;
  }
}

/** Validates every part that it can, so that the user sees all errors at once. */
function checkedParts(
  given: ClusterChartProps & { use?: readonly AddonClass[]; addons?: unknown },
  report: Reporter,
): Part[] {
  if (!isJsonObject(given as unknown)) return checkedBuiltIns(given, report);
  const { use = [], addons, ...props } = given;
  const builtIn = checkedBuiltIns(props, report);
  const others = checkAddonClasses(use, report.at('use')) ? addonParts(use, addons, report) : [];
  for (const { path, rules, config } of others) checkAddonProps(rules, config, report.at(...path));
  return [...builtIn, ...others];
}

function checkedBuiltIns(props: ClusterChartProps, report: Reporter): Part[] {
  const faulty: FieldPath[] = [];
  const noting = report.locatedBy((path) => {
    faulty.push(path);
    return report.at(...path).locate();
  });
  validateProps('ClusterChartProps', props, noting);
  if (faulty.some((path) => path.length === 0)) return [];
  const overlaps = (a: FieldPath, b: FieldPath): boolean =>
    a.every((step, index) => index >= b.length || step === b[index]);
  const parts = builtInParts(props).filter((part) => !faulty.some((path) => overlaps(path, part.path)));
  for (const { path, rules, config } of parts) rules.check?.(config, report.at(...path));
  return parts;
}
