import { toYaml } from '../../base/yaml/writer';
import type { ClusterModel } from '../../kernel/model';
import { type Delivery, type DeliveryContext, type FolderSink, inventoryText } from '../delivery';
import { localChartFiles } from '../local-chart-files';
import { ROLLOUTS_FOLDER, rolloutFiles } from '../rollout-files';
import { applicationOf } from './application';
import { bootstrapFiles, bootstrapSecrets } from './bootstrap';
import { Installation } from './installation';
import { APPLICATIONS_FOLDER } from './root';
import { partsOf } from './unit-parts';
import { stepsOf } from './waves';

/** A folder per cluster, in which a unit's manifests, and each of its releases, are a folder and an Application. */
export class ArgoDelivery implements Delivery {
  private readonly argo: Installation;

  constructor(private readonly context: DeliveryContext) {
    this.argo = new Installation(context);
  }

  add(cluster: ClusterModel, sink: FolderSink): void {
    const files = localChartFiles(cluster);
    for (const step of stepsOf(partsOf(cluster))) {
      const { id, folder, files: own } = step.part;
      const path = `${APPLICATIONS_FOLDER}/${id}.yaml`;
      if (files.has(path)) step.unit.info.report.error(`two releases are installed as ${id}`, 'rename one');
      files.set(path, toYaml(applicationOf(cluster.name, step, this.argo)));
      for (const [name, content] of own) files.set(`${folder}/${name}`, content);
    }
    // Git stores no empty folder, and the root fails on a missing one.
    if (cluster.units.length === 0) files.set(`${APPLICATIONS_FOLDER}/.gitkeep`, '');
    for (const [name, text] of bootstrapFiles(cluster, this.argo)) files.set(`bootstrap/${name}`, text);
    const secrets = [...cluster.inventory.secrets, ...bootstrapSecrets(this.argo)];
    files.set('inventory.json', inventoryText({ ...cluster.inventory, secrets, delivery: 'argo-cd' }));
    sink.write(cluster.name, files);
  }

  finish(sink: FolderSink): void {
    sink.write(ROLLOUTS_FOLDER, rolloutFiles(this.context.rollouts));
  }
}
