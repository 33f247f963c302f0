import { toYaml, toYamlDocuments } from '../../base/yaml/writer';
import type { ClusterModel } from '../../kernel/model';
import {
  type Delivery,
  type DeliveryContext,
  type DeliverySettings,
  type FolderSink,
  inventoryText,
} from '../delivery';
import { localChartFiles } from '../local-chart-files';
import { ROLLOUTS_FOLDER, rolloutFiles } from '../rollout-files';
import { ignoreFilesFor } from './artifact';
import { bootstrapFiles, bootstrapSecrets } from './bootstrap';
import { kustomizationFile, sealedFileMarks, unitKustomization, unitObjects } from './flux-objects';
import { ChartStamps } from './local-charts';

/** A folder per cluster, in which each unit is a folder and a Flux Kustomization. */
export class FluxDelivery implements Delivery {
  private readonly stamps = new ChartStamps();
  private readonly settings: DeliverySettings;

  constructor(private readonly context: DeliveryContext) {
    this.settings = context.settings;
  }

  add(given: ClusterModel, sink: FolderSink): void {
    const cluster = this.stamps.on(given, this.settings.source.name);
    const files = localChartFiles(cluster);
    for (const unit of cluster.units) {
      const content = new Map(unit.info.sopsFiles);
      if (unit.entries.length > 0) content.set('manifests.yaml', toYamlDocuments(unitObjects(unit)));
      for (const [name, text] of content) files.set(`units/${unit.name}/${name}`, text);
      files.set(
        `units/${unit.name}/kustomization.yaml`,
        kustomizationFile([...content.keys()].sort(), sealedFileMarks(unit)),
      );
      files.set(`flux/${unit.name}.yaml`, toYaml(unitKustomization(cluster.name, unit, this.settings.source)));
    }
    files.set('flux/kustomization.yaml', kustomizationFile(cluster.units.map(({ name }) => `${name}.yaml`).sort()));
    for (const [name, text] of bootstrapFiles(cluster, this.settings)) files.set(`bootstrap/${name}`, text);
    const secrets = [...cluster.inventory.secrets, ...bootstrapSecrets(cluster, this.settings)];
    files.set('inventory.json', inventoryText({ ...cluster.inventory, secrets, delivery: 'flux' }));
    for (const [name, text] of ignoreFilesFor([...files.keys()])) files.set(name, text);
    sink.write(cluster.name, files);
  }

  finish(sink: FolderSink): void {
    sink.write(ROLLOUTS_FOLDER, rolloutFiles(this.context.rollouts));
  }
}
