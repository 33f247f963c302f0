import { writeFileSync } from 'node:fs';
import { App, type AppProps } from 'cdk8s';
import { Construct } from 'constructs';
import {
  ConfigError,
  type Diagnostic,
  formatDiagnostics,
  formatPath,
  isError,
  Reporter,
  SILENT,
} from '../base/diagnostics';
import { definedOf } from '../base/json';
import { formatOrigins } from '../base/origin';
import { FORMATS, isDnsLabel } from '../base/schema/formats';
import { toYaml } from '../base/yaml/writer';
import type { DeliverySettings, Sinks } from '../engines/delivery';
import type { Engine } from '../engines/engine';
import { engineOf } from '../engines/engines';
import { type ClusterChoice, chooseClusters } from '../kernel/cluster-choice';
import type { CommonProps } from '../kernel/common-props';
import { setPropsSource } from '../kernel/environment';
import { Lock } from '../kernel/lock';
import { sealedFolder } from '../kernel/secrets/sealed-folder';
import { type KnownCluster, registerTreeApp, type TreeSource } from '../kernel/tree-app';
import { validateProps } from '../kernel/validation';
import { APP_FLEET_SETTINGS, type FleetSettings } from '../kurator/settings';
import { fleetRecordsOf } from '../rancher/records';
import { labelsOf, type PendingCluster, topCharts } from './build-cluster';
import { FLAGS_VARIABLE, type Flags, type FleetAppProps } from './fleet-app-props';
import { secretFiles } from './secret-files';
import { stopProgram } from './stop-program';
import { deliverySettings } from './tree-source';
import { treesOf } from './trees';
import { UnusedCharts } from './unused-charts';
import { writeTree } from './write-tree';

/** The cdk8s app that writes a tree per cluster. Each chart in it is one cluster, named by its id. */
export class FleetApp extends App {
  /** @internal */
  readonly source: TreeSource;
  /** @internal */
  readonly engine: Engine;
  /** @internal */
  readonly engineNamespace?: string;
  /** @internal */
  readonly sealed: string;
  /** @internal */
  readonly lock: Lock;
  /** @internal */
  readonly common: CommonProps;
  /** @internal */
  readonly report: Reporter;
  /** @internal */
  readonly fleets: FleetSettings;
  /** @internal */
  readonly withoutSecrets: boolean;
  /** @internal */
  readonly publicNames: readonly string[];
  /** @internal */
  readonly publicValues = new Set<string>();
  /** @internal */
  readonly lookedUpSecrets = new Set<string>();
  private readonly props: FleetAppProps;
  private readonly settings: DeliverySettings;
  private readonly question: Flags['explain'];
  private readonly receipt: Flags['receipt'];
  private readonly diagnostics: Diagnostic[] = [];
  private readonly deferred: PendingCluster[] = [];

  constructor(props?: FleetAppProps & Pick<AppProps, 'resolvers'>);
  /** @internal */
  constructor(props: FleetAppProps, inputFolders: readonly string[]);
  constructor(
    { resolvers, ...ownProps }: FleetAppProps & Pick<AppProps, 'resolvers'> = {},
    inputFolders?: readonly string[],
  ) {
    const { explain, survey, receipt, ...flags }: Flags = JSON.parse(process.env[FLAGS_VARIABLE] ?? '{}');
    const props = { ...ownProps, ...flags };
    super({ outdir: props.outdir, resolvers });
    this.question = explain;
    this.receipt = receipt;
    this.report = new Reporter((diagnostic) => this.diagnostics.push(diagnostic));
    this.props = validateProps('FleetAppProps', props, this.report) ? props : {};
    this.settings = deliverySettings(this.props, this.outdir, this.report);
    this.source = this.settings.source;
    this.sealed = sealedFolder(this.props.sealed, this.outdir, this.report, inputFolders);
    this.lock = new Lock(this.report, inputFolders);
    this.lock.isSurvey = survey === true;
    this.engine = engineOf(this.props.delivery);
    this.engineNamespace = this.engine.namespaceOf?.(this.props);
    this.common = definedOf({ registry: this.props.imageRegistry, chartRepository: this.props.chartRepository });
    const { hub, driveFromHub, kuratorReleaseNames } = this.props;
    this.fleets = definedOf({ hub, driveFromHub, kuratorReleaseNames });
    this.publicNames = this.props.public ?? [];
    this.withoutSecrets = this.props.check === true || explain !== undefined;
    APP_FLEET_SETTINGS.set(this, this.fleets);
    registerTreeApp(this, this);
  }

  /** Has `build` make a cluster's chart in the given scope when its turn comes, so that one at a time is in memory. */
  addCluster(name: string, build: (scope: Construct) => void): void;
  /** @internal */
  addCluster(name: string, build: (scope: Construct) => void, known?: KnownCluster): void;
  addCluster(name: string, build: (scope: Construct) => void, { labels, locate, explain }: KnownCluster = {}): void {
    this.deferred.push({
      name,
      labels,
      explain,
      within: (use) => {
        const report = SILENT.locatedBy(locate ?? ((path) => ({ field: formatPath(path) })));
        // cdk8s leaves the id Default out of generated names, so they are those of a chart directly in the app.
        const scope = new Construct(this, 'Default');
        setPropsSource(scope, name, { report });
        try {
          build(scope);
          return use(scope);
        } finally {
          this.node.tryRemoveChild(scope.node.id);
        }
      },
    });
  }

  /** Writes the tree. On any error it leaves the old tree as it is and throws a `ConfigError`, which ends the program. */
  override synth(): void {
    if (this.receipt) writeFileSync(this.receipt, '');
    const diagnostics = this.question
      ? this.answer(this.question)
      : this.lock.isSurvey
        ? this.tryOut()
        : writeTree(this, this.props, (sinks) => this.deliver(sinks));
    if (this.lock.isSurvey && this.receipt) writeFileSync(this.receipt, JSON.stringify(this.lock.survey));
    conclude(diagnostics);
  }

  /** Every cluster's objects, in install order, as one YAML text. It holds no literal secret, and nothing is written. */
  override synthYaml(): string {
    const documents: string[] = [];
    const nowhere = { write() {} };
    const onCluster: Sinks['onCluster'] = ({ units }) => {
      for (const { object } of units.flatMap(({ entries }) => entries)) documents.push(toYaml(object));
    };
    conclude(this.deliver({ tree: nowhere, secrets: nowhere, onCluster }));
    return documents.join('---\n');
  }

  /**
   * Builds each cluster, writes nothing, and gives the errors.
   * @internal
   */
  tryOut(): Diagnostic[] {
    return this.deliver({ tree: { write() {} }, secrets: { write() {} } }).filter(isError);
  }

  /**
   * Builds each cluster, hands its files over and drops it. After an error it goes on checking, but hands over no more.
   * @internal
   */
  deliver({ tree, secrets, onCluster }: Sinks): Diagnostic[] {
    const { settings, props, report } = this;
    const delivery = this.engine.write({ settings, props, report, ...fleetRecordsOf(this) });
    const all = this.allClusters();
    const wanted = this.choose(all, props);
    let failed = this.diagnostics.some(isError);
    let done = 0;
    const unusedCharts = new UnusedCharts();
    for (const { cluster, members, diagnostics } of treesOf(wanted, all, this)) {
      done += 1 + members.length;
      if (cluster) {
        delivery.add(cluster, failed ? { write() {} } : tree);
        for (const member of failed ? [] : members) tree.write(member.name, new Map());
        for (const one of failed ? [] : [cluster, ...members]) secrets.write(one.name, secretFiles(one));
        for (const one of [cluster, ...members]) unusedCharts.add(one);
        onCluster?.(cluster, done, Math.max(done, wanted.length));
      }
      const found = diagnostics();
      for (const diagnostic of found) this.diagnostics.push(diagnostic);
      failed ||= found.some(isError);
    }
    if (!failed && wanted.length === all.size) unusedCharts.report(report);
    if (!failed) delivery.finish(tree);
    return this.diagnostics.map((one) =>
      this.props.strict && one.severity === 'warning' ? { ...one, severity: 'error' } : one,
    );
  }

  private answer({ cluster, field }: NonNullable<Flags['explain']>): Diagnostic[] {
    const all = this.allClusters();
    const found = all.get(this.choose(all, { clusters: [cluster] })[0] ?? '');
    if (found) {
      const origins = found.explain?.(field);
      if (!origins) this.report.error(`cluster ${cluster} is not made by a Fleet, so it has no layers`);
      else console.log(origins.length > 0 ? formatOrigins(origins) : `no layer sets ${field || 'anything'}`);
    }
    return this.diagnostics;
  }

  private choose(all: ReadonlyMap<string, PendingCluster>, choice: ClusterChoice): string[] {
    try {
      return chooseClusters([...all.keys()], choice, (name) => labelsOf(all.get(name) as PendingCluster));
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      // What was refused earlier may well have held the clusters that are missing.
      if (!this.diagnostics.some(isError)) this.diagnostics.push(...error.diagnostics);
      return [];
    }
  }

  private allClusters(): Map<string, PendingCluster> {
    const charts = topCharts(this).map(
      (chart): PendingCluster => ({ name: chart.node.id, within: (use) => use(chart) }),
    );
    const all = new Map<string, PendingCluster>();
    for (const cluster of [...charts, ...this.deferred]) {
      const name = JSON.stringify(cluster.name);
      if (!isDnsLabel(cluster.name))
        this.report.error(`the cluster name ${name} must be ${FORMATS['dns-label'].expected}`);
      else if (all.has(cluster.name)) this.report.error(`two clusters are named ${name}`, 'rename one');
      else all.set(cluster.name, cluster);
    }
    if (all.size === 0 && !this.diagnostics.some(isError))
      this.report.error('there is no cluster to write', 'add a ClusterChart or a Fleet to the app');
    return all;
  }
}

function conclude(diagnostics: readonly Diagnostic[]): void {
  const others = diagnostics.filter((one) => !isError(one));
  if (others.length > 0) console.error(formatDiagnostics(others));
  if (others.length < diagnostics.length) stopProgram(diagnostics.filter(isError));
}
