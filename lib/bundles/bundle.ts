import { App, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { Addon, type AddonRules, hostOf, type KubernetesObject, type Reporter } from '../addon';
import { checkBundle } from './checks';
import { type BundleJob, contentOf } from './content';
import { clusterOf } from './context';
import { BundleFolder } from './folder';
import { install } from './install';
import { ResolvedOptions } from './merge-options';
import type { BundleCluster, BundleConfig, BundleConstructs, BundleProps } from './props';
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
    const host = hostOf(this);
    if (
      config.rolloutStrategy &&
      !host?.engine.can.runsBundles &&
      !host?.rollouts.some((plan) => plan.bundle === name)
    ) {
      report.at('rolloutStrategy').warn('gives no plan here', "put the bundle into a Fleet's bundles, under FleetApp");
    }
    const resolved = new ResolvedOptions([
      { options: config, report },
      ...customizations.map(({ target, path }) => ({ options: target, report: report.at(...path) })),
    ]);
    const remember = rememberFor(this, [name, config.path, config.root, config.exclude]);
    const folder = remember('folder', report, (reading) => BundleFolder.open(config, reading));
    if (!folder) return;
    const job = { name, config, resolved, folder, remember, report };
    const content = contentOf(job);
    if (!content) return;
    const objects = [...content.objects, ...objectsOf(config.constructs, job, cluster)];
    install(this, job, { ...content, objects }, cluster);
  }
}

/** In a chart apart, so that the names that cdk8s makes up do not depend on the cluster or on where the bundle is. */
function objectsOf(build: BundleConstructs | undefined, job: BundleJob, cluster: BundleCluster): KubernetesObject[] {
  if (!build) return [];
  const chart = new Chart(new App(), job.name, { namespace: job.resolved.namespace, disableResourceNameHashes: true });
  build(chart, cluster);
  return chart.toJson();
}
