import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { type FieldPath, isError, type Reporter } from '../base/diagnostics';
import { setBundleContext } from '../bundles/context';
import { definedOf } from '../kernel/addon';
import { ChartState } from '../kernel/chart-state';
import { requireKubeconfigs } from '../kernel/driven';
import { ConfigScope, reporterFor, setEnvironment } from '../kernel/environment';
import type { KubernetesObject } from '../kernel/kubernetes';
import { resolveCluster } from '../kernel/resolve-cluster';
import type { Services } from '../kernel/services';
import { flushDiagnostics } from '../kernel/stock-chart';
import { validateProps } from '../kernel/validation';
import { type Part, partsOf } from './parts';
import type { ClusterChartProps } from './props';

/** One cluster, named by its id. Add constructs of your own to it as to any chart. */
export class ClusterChart extends Chart {
  constructor(scope: Construct, name: string, props: ClusterChartProps = {}) {
    super(scope, name);
    const { host, diagnostics } = ChartState.of(this);
    const report = reporterFor(this);
    const parts = checkedParts(props, report);
    if (diagnostics.some(isError)) {
      setEnvironment(this, { cluster: name, common: {}, services: {}, report });
    } else {
      const offered: Services = Object.assign({}, ...parts.map((part) => definedOf(part.describe())));
      setEnvironment(this, {
        cluster: name,
        labels: props.labels,
        kubernetesVersion: props.kubernetesVersion,
        distributionVersion: props.distributionVersion,
        apis: props.apis,
        drivenBy: props.drivenBy,
        drives: props.drives,
        rancher: props.rancherCluster,
        common: { ...props.common, ...host?.common },
        services: { ...offered, ...definedOf(props.services) },
        allowLiteralSecrets: props.allowLiteralSecrets,
        report,
      });
      setBundleContext(this, props.bundleContext);
      if (props.drives) requireKubeconfigs(this, props.drives);
      for (const { path, build } of parts) build(new ConfigScope(this, path.join('.'), report.at(...path), true));
    }
    if (!host) flushDiagnostics(this);
  }

  /** The final objects, patches applied, unit after unit in install order. */
  override toJson(): KubernetesObject[] {
    const objects = resolveCluster(this).units.flatMap((unit) => unit.entries.map(({ object }) => object));
    flushDiagnostics(this);
    return objects;
  }
}

/** Reports schema errors and, for each part that has none, what breaks its rules, so that the user sees all at once. */
function checkedParts(props: ClusterChartProps, report: Reporter): Part[] {
  const faulty: FieldPath[] = [];
  const noting = report.locatedBy((path) => {
    faulty.push(path);
    return report.at(...path).locate();
  });
  validateProps('ClusterChartProps', props, noting);
  if (faulty.some((path) => path.length === 0)) return [];
  const overlaps = (a: FieldPath, b: FieldPath): boolean =>
    a.every((step, index) => index >= b.length || step === b[index]);
  const parts = partsOf(props).filter((part) => !faulty.some((path) => overlaps(path, part.path)));
  for (const part of parts) part.check(report.at(...part.path));
  return parts;
}
