import type { Construct } from 'constructs';
import { ConfigError, isError } from '../base/diagnostics';
import type { AddonSelection } from '../cluster/addon-selection';
import { ClusterChart } from '../cluster/cluster-chart';
import type { ClusterChartProps } from '../cluster/props';
import { FleetApp } from '../delivery/fleet-app';
import type { FleetAppProps } from '../delivery/fleet-app-props';
import type { ClusterModel } from '../kernel/model';
import type { AddonClass } from '../kit/addon-rules';
import { SynthesizedCluster } from './synthesized-cluster';

/** Synthesizes in memory the clusters that `build` adds to an app. Bad input throws a `ConfigError`. */
export function synthApp(build: (app: FleetApp) => void, props: FleetAppProps = {}): SynthesizedCluster[] {
  const app = new FleetApp({ check: true, ...props });
  build(app);
  const files = new Map<string, string | Uint8Array>();
  const models: ClusterModel[] = [];
  const diagnostics = app.deliver({
    tree: {
      write(folder, content) {
        for (const [path, text] of content) files.set(`${folder}/${path}`, text);
      },
    },
    secrets: { write() {} },
    onCluster: (model) => models.push(model),
  });
  if (diagnostics.some(isError)) throw new ConfigError(diagnostics.filter(isError));
  return models.map(
    (model) =>
      new SynthesizedCluster(
        model,
        files,
        diagnostics.filter(({ cluster = model.name }) => cluster === model.name),
      ),
  );
}

/** Synthesizes one of the clusters that `build` adds to an app, such as one of a `Fleet`, and builds no other. */
export function synthOne(name: string, build: (app: FleetApp) => void, props: FleetAppProps = {}): SynthesizedCluster {
  const cluster = synthApp(build, { ...props, clusters: [name] }).find((one) => one.name === name);
  if (!cluster) throw new Error(`Cluster ${name} has no tree of its own`);
  return cluster;
}

/** Synthesizes a cluster named `test` from its props, and from what `add` puts into its chart. */
export function synthCluster<Classes extends AddonClass = never>(
  props: ClusterChartProps & AddonSelection<Classes>,
  add?: (chart: ClusterChart) => void,
): SynthesizedCluster {
  return synthOne('test', (app) => {
    const chart = new ClusterChart(app, 'test', props);
    add?.(chart);
  });
}

/** Synthesizes constructs in an otherwise empty cluster named `test`. */
export function synthConstruct(add: (scope: Construct) => void): SynthesizedCluster {
  return synthCluster({}, add);
}
