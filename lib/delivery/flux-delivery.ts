import { deepMerge } from '../base/json';
import { toYaml, toYamlDocuments } from '../base/yaml/writer';
import { apiOf, type KubernetesObject, NEVER_PRUNE } from '../kernel/kubernetes';
import type { ClusterModel } from '../kernel/model';
import { bootstrapFiles, bootstrapSecrets } from './bootstrap';
import { type Delivery, type DeliverySettings, type FolderSink, inventoryText } from './delivery';
import { kustomizationFile, unitKustomization } from './flux-objects';

/** A folder per cluster, in which each unit is a folder and a Flux Kustomization. */
export class FluxDelivery implements Delivery {
  constructor(private readonly settings: DeliverySettings) {}

  add(cluster: ClusterModel, sink: FolderSink): void {
    const files = new Map<string, string | Uint8Array>();
    for (const unit of cluster.units) {
      const content = new Map(unit.info.sopsFiles);
      if (unit.entries.length > 0)
        content.set('manifests.yaml', toYamlDocuments(unit.entries.map(({ object }) => protect(object))));
      for (const [name, text] of content) files.set(`units/${unit.name}/${name}`, text);
      files.set(`units/${unit.name}/kustomization.yaml`, kustomizationFile([...content.keys()].sort()));
      files.set(`flux/${unit.name}.yaml`, toYaml(unitKustomization(cluster.name, unit, this.settings.source)));
    }
    files.set('flux/kustomization.yaml', kustomizationFile(cluster.units.map(({ name }) => `${name}.yaml`).sort()));
    for (const [name, chart] of cluster.localCharts) {
      for (const [path, content] of chart) files.set(`charts/${name}/${path}`, content);
    }
    for (const [name, text] of bootstrapFiles(cluster, this.settings)) files.set(`bootstrap/${name}`, text);
    const secrets = [...cluster.inventory.secrets, ...bootstrapSecrets(cluster, this.settings)];
    files.set('inventory.json', inventoryText({ ...cluster.inventory, secrets, delivery: 'flux' }));
    sink.write(cluster.name, files);
  }
}

/** Pruning a Namespace deletes all that is in it, so the user's own are kept as ours are. */
function protect(object: KubernetesObject): KubernetesObject {
  if (apiOf(object) !== '/Namespace') return object;
  return deepMerge(object, {
    metadata: { annotations: { ...NEVER_PRUNE, ...object.metadata.annotations } },
  }) as KubernetesObject;
}
