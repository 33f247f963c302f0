import type { Construct } from 'constructs';
import { Addon, type AddonRules, buildSeparately, engineCapabilities, type Reporter } from '../addon';
import { fleetRecordsOf } from '../rancher/records';
import { checkBundle } from './checks';
import { contentOf } from './content';
import { clusterOf } from './context';
import { labelsOf, placeBundle } from './dependencies';
import { BundleFolder } from './folder';
import { install } from './install';
import { ResolvedOptions } from './merge-options';
import type { BundleConfig, BundleProps } from './props';
import { rememberFor } from './remember';
import { customizationsFor } from './targeting';

/** A Rancher Fleet bundle, resolved for the cluster that it is in. On a cluster that it does not target it is empty. */
export class Bundle extends Addon {
  static readonly rules: AddonRules<BundleConfig> = {
    key: 'bundles',
    schema: 'BundleProps',
    builtIn: { order: 190 },
    check: checkBundle,
  };

  constructor(scope: Construct, id: string, props: BundleProps = {}) {
    super(scope, id);
    let own = 0;
    this.assemble(Bundle.rules, props, ({ report }) => {
      this.build(props.name ?? id, props, report);
      own = this.node.children.length;
    });
    this.node.addValidation({
      validate: () =>
        this.node.children.length > own
          ? ['a construct added here is no part of the bundle: add it in the prop "constructs"']
          : [],
    });
  }

  private build(name: string, config: BundleProps, report: Reporter): void {
    const cluster = clusterOf(this, config.cluster);
    const customizations = customizationsFor(config, cluster);
    if (!customizations) return;
    const engine = engineCapabilities(this);
    if (
      config.rolloutStrategy &&
      !engine?.runsBundles &&
      !fleetRecordsOf(this).rollouts.some((plan) => plan.bundle === name)
    ) {
      report
        .at('rolloutStrategy')
        .warn(
          'has no effect here, since a rollout plan needs every cluster of a Fleet',
          "put the bundle into a Fleet's bundles, under FleetApp",
        );
    }
    const resolved = new ResolvedOptions([
      { options: config, report },
      ...customizations.map(({ target, path }) => ({ options: target, report: report.at(...path) })),
    ]);
    const remember = rememberFor(this, [name, config.path, config.root, config.exclude]);
    const folder = remember('folder', report, (reading) => BundleFolder.open(config, reading));
    const job = folder && { name, config, resolved, folder, remember, report, scope: this };
    const content = job && contentOf(job);
    if (!job || !content) {
      // Its dependents still find it, so that one cause gives one error.
      placeBundle(this, { name, labels: labelsOf(name, config, cluster), wants: [], units: [], report });
      return;
    }
    const { constructs } = config;
    const chartProps = { namespace: resolved.namespace, disableResourceNameHashes: true };
    const { objects = [], units = [] } =
      (constructs && buildSeparately(this, name, chartProps, (chart) => constructs(chart, cluster))) ?? {};
    install(this, job, { ...content, objects: [...content.objects, ...objects] }, cluster, units);
  }
}
