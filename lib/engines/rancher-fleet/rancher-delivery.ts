import type { Reporter } from '../../base/diagnostics';
import { stringAt } from '../../base/json';
import { shorten } from '../../base/names';
import { toYaml, toYamlDocuments } from '../../base/yaml/writer';
import { digestOf } from '../../kernel/file-digest';
import { describeObject } from '../../kernel/kubernetes';
import type { ClusterModel } from '../../kernel/model';
import { type Delivery, type DeliveryContext, type FolderSink, inventoryText } from '../delivery';
import { bundleFilesOf } from './bundle-files';
import { Dependencies } from './dependencies';
import type { BundledUnit, Deployment, Variant } from './deployment';
import { FleetObjects } from './fleet-objects';
import type { RancherDeliveryProps } from './props';
import { checkSize } from './size';
import { deploymentsOf } from './unit-deployments';

const LONGEST_BUNDLE_NAME = 53;

/** A repository for Rancher Fleet, in which all clusters share each unit's bundle. */
export class RancherDelivery implements Delivery {
  /** By bundle, then by content. */
  private readonly variants = new Map<string, Map<string, Variant>>();
  private readonly clusterFiles = new Map<string, string>();
  private readonly objects: FleetObjects;
  private readonly name: string;
  private readonly props: RancherDeliveryProps;
  private readonly report: Reporter;

  constructor({ settings, props: { rancherFleet: props = {} }, groups, report }: DeliveryContext) {
    this.props = props;
    this.report = report;
    this.name = props.name ?? 'flotilla';
    this.objects = new FleetObjects({ ...props, name: this.name }, settings, groups);
  }

  add(cluster: ClusterModel): void {
    const { byUnit, shared, logins } = deploymentsOf(cluster);
    const owners = new Map<string, string>();
    for (const [unit, deployments] of byUnit) {
      for (const deployment of deployments) {
        const owner = owners.get(deployment.bundle);
        if (owner)
          cluster.report.error(`units ${owner} and ${unit} both need the bundle ${deployment.bundle}`, 'rename one');
        owners.set(deployment.bundle, unit);
        this.remember(deployment, cluster.name);
      }
    }
    const units = cluster.inventory.units.map(
      (unit): BundledUnit => ({
        ...unit,
        bundles: (byUnit.get(unit.name) ?? []).map(({ bundle }) => bundle),
      }),
    );
    const inventory = inventoryText({ ...cluster.inventory, units, delivery: 'rancher-fleet' });
    this.clusterFiles.set(`${cluster.name}/inventory.json`, inventory);
    if (shared.length > 0) {
      this.clusterFiles.set(`${cluster.name}/shared.yaml`, toYamlDocuments(shared));
      cluster.report.advise(
        `Rancher Fleet cannot share ${shared.map(describeObject).join(', ')} with its owner, so it is in no bundle`,
        `kubectl apply --server-side --field-manager=flotilla -f clusters/${cluster.name}/shared.yaml`,
      );
    }
    this.objects.add(cluster, logins);
  }

  finish(sink: FolderSink): void {
    const bundles = new Map([...this.variants].map(([bundle, byContent]) => [bundle, sorted([...byContent.values()])]));
    const nameOf = (bundle: string): string =>
      stringAt(bundles.get(bundle)?.[0]?.deployment.options, 'name') ??
      shorten(`${this.name}-${bundle}`, LONGEST_BUNDLE_NAME);
    const dependencies = new Dependencies(bundles, nameOf);
    dependencies.checkCycles(this.report);
    const files = new Map<string, string | Uint8Array>();
    for (const [bundle, variants] of bundles) {
      const report = this.report.locatedBy(() => ({ source: `bundle ${bundle}` }));
      const head = { name: nameOf(bundle), dependsOn: dependencies.dependsOn(bundle, report) };
      const made = bundleFilesOf(variants, head, report);
      checkSize(made, variants, this.props.ociRegistrySecret === undefined, report);
      files.set(`${bundle}/fleet.yaml`, toYaml(made.fleetYaml));
      for (const [path, content] of made.files) files.set(`${bundle}/${path}`, content);
    }
    sink.write('bundles', files);
    sink.write('objects', this.objects.files(this.report));
    sink.write('clusters', this.clusterFiles);
  }

  private remember(deployment: Deployment, cluster: string): void {
    const { bundle, chartFiles } = deployment;
    const key = JSON.stringify({ ...deployment, chartFiles: chartFiles && digestOf(chartFiles) });
    const byContent = this.variants.get(bundle) ?? new Map<string, Variant>();
    const variant = byContent.get(key) ?? { deployment, clusters: [] };
    variant.clusters.push(cluster);
    this.variants.set(bundle, byContent.set(key, variant));
  }
}

/** So that the order in which clusters are declared changes no file. */
function sorted(variants: readonly Variant[]): Variant[] {
  return variants
    .map((variant) => ({ ...variant, clusters: variant.clusters.toSorted() }))
    .sort((a, b) => (String(a.clusters[0]) < String(b.clusters[0]) ? -1 : 1));
}
