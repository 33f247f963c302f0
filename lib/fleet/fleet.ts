import { Construct } from 'constructs';
import { ConfigError, type Diagnostic, formatPath, passes, Reporter, SILENT } from '../base/diagnostics';
import { isJsonObject, type JsonObject } from '../base/json';
import type { Origin } from '../base/origin';
import { didYouMean } from '../base/suggest';
import type { AddonSelection } from '../cluster/addon-selection';
import { ClusterChart } from '../cluster/cluster-chart';
import { checkAddonClasses } from '../cluster/parts';
import type { ClusterChartProps } from '../cluster/props';
import { setPropsSource } from '../kernel/environment';
import { selects } from '../kernel/selectors';
import { raise } from '../kernel/stock-chart';
import { treeAppOf } from '../kernel/tree-app';
import { validateProps } from '../kernel/validation';
import type { AddonClass } from '../kit/addon-rules';
import { APP_FLEET_SETTINGS } from '../kurator/settings';
import { fleetRecordsOf } from '../rancher/records';
import { checkFleetBundles, groupsOf, memberGroups, surveyFleetBundles } from './bundles';
import { LayerSchema } from './layer-schema';
import { LayerStack, type NamedLayer } from './layers';
import { checkPlugins, DEFAULT_HUB, endpointsOf, type Membership, type PluginEndpoints, sharesOf } from './plugins';
import type { ClusterInfo, FleetCluster, FleetProps, Layer } from './props';

/** Many clusters, each made from layers: the defaults, the groups that select it, and its own props. */
export class Fleet<Classes extends AddonClass = never> extends Construct {
  /** The in-cluster URLs of the hub's plugins. The hub's inventory lists the same. */
  readonly pluginEndpoints: PluginEndpoints = {};
  /** The members, and the hub if it is no member but has something to do. */
  private readonly clusters: readonly FleetCluster[] = [];
  private readonly shares: ReadonlyMap<string, ClusterChartProps> = new Map();
  private readonly props: FleetProps;
  private readonly use: readonly AddonClass[];

  constructor(
    scope: Construct,
    id: string,
    given: FleetProps<Layer<NoInfer<Classes>>> & Pick<AddonSelection<Classes>, 'use'>,
  ) {
    super(scope, id);
    const { use = [], ...own } = given;
    const props: FleetProps = own;
    this.props = props;
    this.use = use;
    const treeApp = treeAppOf(this);
    const found: Diagnostic[] = [];
    const report = new Reporter(
      (diagnostic) => found.push(diagnostic),
      (path) => ({ source: this.node.path, field: formatPath(path) }),
    );
    const fleet: Membership = {
      ...props,
      ...APP_FLEET_SETTINGS.get(this.node.root),
      members: props.clusters,
      plugins: props.plugins ?? {},
    };
    const good =
      validateProps('FleetOutline', props, report) &&
      checkAddonClasses(use, report.at('use')) &&
      passes(report, (checks) => {
        this.checkGroups(checks);
        checkPlugins(fleet, checks.at('plugins'));
        checkFleetBundles(props, checks.at('bundles'));
        if (props.hubProps && props.clusters.some(({ name }) => name === (fleet.hub ?? DEFAULT_HUB))) {
          checks.at('hubProps').error('is for a hub that is no member', "move it to the member's own props");
        }
      });
    const flush = (): void => {
      if (treeApp) for (const diagnostic of found.splice(0)) treeApp.report.forward(diagnostic);
      else raise(this, found.splice(0));
    };
    flush();
    if (!good) return;

    const { hub = DEFAULT_HUB } = fleet;
    const hubIsApart = !props.clusters.some(({ name }) => name === hub);
    this.shares = sharesOf(fleet);
    this.clusters = [
      ...props.clusters,
      ...(hubIsApart && (this.shares.has(hub) || props.hubProps) ? [{ name: hub, props: props.hubProps }] : []),
    ];
    this.pluginEndpoints = endpointsOf(this.shares.get(hub));
    const plans = surveyFleetBundles(props, (member) => this.propsOf(member), report.at('bundles'));
    const records = fleetRecordsOf(this);
    if (treeApp) records.rollouts.push(...plans);
    records.groups.push(...memberGroups(props));
    flush();
    for (const cluster of this.clusters) {
      const build = (parent: Construct): void => this.buildCluster(parent, cluster);
      const explain = (field: string): Origin[] => this.explain(cluster.name, field);
      if (treeApp) treeApp.addCluster(cluster.name, build, { labels: cluster.labels ?? {}, explain });
      else build(this);
    }
  }

  /** Which layer gave a cluster each value at or below a dotted path, such as `modules.monitoring`. */
  explain(clusterName: string, field = ''): Origin[] {
    const cluster = this.clusters.find(({ name }) => name === clusterName);
    if (cluster) return this.layersOf(cluster).explain(field);
    const fix = didYouMean(
      clusterName,
      this.clusters.map(({ name }) => name),
    );
    throw new ConfigError([{ severity: 'error', message: `there is no cluster ${JSON.stringify(clusterName)}`, fix }]);
  }

  private buildCluster(parent: Construct, cluster: FleetCluster): void {
    const layers = this.layersOf(cluster);
    setPropsSource(parent, cluster.name, { report: SILENT.locatedBy(layers.locate) });
    const chart = new ClusterChart(parent, cluster.name, { ...this.propsOf(cluster, layers), use: this.use });
    this.props.extend?.(chart, infoOf(cluster));
  }

  private propsOf(cluster: FleetCluster, { props } = this.layersOf(cluster)): ClusterChartProps {
    const { labels } = cluster;
    const groups = groupsOf(this.props, labels);
    return {
      ...props,
      labels,
      bundleContext: { ...props.bundleContext, groups: { ...groups, ...props.bundleContext?.groups } },
    };
  }

  private layersOf(cluster: FleetCluster): LayerStack {
    const info = infoOf(cluster);
    const { defaults, groups = [], bundles, clusters } = this.props;
    return new LayerStack(
      [
        { name: 'plugins', props: (this.shares.get(cluster.name) ?? {}) as JsonObject },
        ...computed(this.node.path, bundles && clusters.includes(cluster) ? { bundles } : undefined, info),
        ...computed('defaults', defaults, info),
        ...groups
          .filter(({ selector }) => selects(selector, info.labels))
          .flatMap(({ name, props }) => computed(`group ${name}`, props, info)),
        ...computed('own props', cluster.props, info),
      ],
      new LayerSchema(this.use),
    );
  }

  private checkGroups(report: Reporter): void {
    const { clusters, groups = [] } = this.props;
    const twice = groups.findIndex(({ name }, index) => groups.findIndex((other) => other.name === name) < index);
    if (twice >= 0) report.at('groups', twice, 'name').error('is the name of an earlier group too', 'rename one');
    for (const [index, { name, selector }] of groups.entries()) {
      if (clusters.some(({ labels = {} }) => selects(selector, labels))) continue;
      report.at('groups', index, 'selector').warn(`selects no cluster, so group ${name} has no effect`);
    }
  }
}

function infoOf({ name, labels = {} }: FleetCluster): ClusterInfo {
  return { name, labels };
}

function computed(name: string, layer: Layer | undefined, cluster: ClusterInfo): NamedLayer[] {
  if (layer === undefined) return [];
  const props: unknown = typeof layer === 'function' ? layer(cluster) : layer;
  if (isJsonObject(props)) return [{ name, props }];
  throw new ConfigError([
    { severity: 'error', source: name, message: 'must be a map of props, or a function that returns one' },
  ]);
}
