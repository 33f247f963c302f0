import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadAll } from 'js-yaml';
import { savedObjects, treeWith } from '../../support/bundles';
import { Mirror } from '../flux/mirror';
import { ApiServer, realCrd } from '../support';

export interface Deployment {
  bundle: string;
  cluster: string;
  options: any;
  objects: any[];
}

/** Rancher's `fleet` program, with an API server and a proxy on loopback as all that it can reach. */
export class RealFleet {
  private readonly server = new ApiServer();
  readonly mirror: Mirror;
  private workspaces = 0;

  private readonly rendered = new Map<string, any[]>();

  /** The mirror serves `repository` as fleet.git. */
  constructor(repository = '') {
    this.mirror = new Mirror(repository);
  }

  async start(charts: readonly string[] = []): Promise<void> {
    await Promise.all([this.server.start(), this.mirror.start([], charts)]);
    for (const kind of [
      'Cluster',
      'ClusterGroup',
      'Bundle',
      'BundleDeployment',
      'BundleNamespaceMapping',
      'GitRepoRestriction',
      'Policy',
    ]) {
      await this.server.apply(await realCrd(`fleet.cattle.io/${kind}`));
    }
  }

  async stop(): Promise<void> {
    this.mirror.stop();
    await this.server.stop();
  }

  /** Applies Clusters and ClusterGroups in a namespace of their own, and gives them as they are there. */
  async workspaceWith(objects: readonly any[]): Promise<any[]> {
    const namespace = `workspace-${this.workspaces++}`;
    const placed = objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } }));
    for (const object of [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }, ...placed]) {
      expect(await this.server.apply(object)).toBeUndefined();
    }
    return placed;
  }

  /** What each cluster gets of a folder, by default under a GitRepo `infra` that targets them all. It throws Fleet's complaint. */
  async deploy(
    folder: string,
    namespace: string,
    paths: readonly string[] = ['.'],
    { name = 'infra', targets = [{ clusterSelector: {} }] }: any = {},
  ): Promise<Deployment[]> {
    const file = join(treeWith({ 'targets.yaml': { targets, targetRestrictions: targets } }), 'targets.yaml');
    const flags = ['-n', namespace, '-o', '-', '--targets-file', file, '--imagescan-enabled'];
    const made = await this.run(folder, 'apply', ...flags, name, ...paths);
    const deployments: Deployment[] = [];
    for (const bundle of made.filter(({ kind }) => kind === 'Bundle')) {
      const [content, ...targeted] = await this.run(folder, 'target', '-b', savedObjects([bundle]));
      const { rendered } = this;
      for (const one of targeted) {
        const { options } = one.spec;
        const key = JSON.stringify([content.metadata.name, options, options.helm?.releaseName ?? one.metadata.name]);
        const objects =
          rendered.get(key) ??
          (await this.run(folder, 'deploy', '--dry-run', '-i', savedObjects([content, one])))[0] ??
          [];
        rendered.set(key, objects);
        deployments.push({
          bundle: bundle.metadata.name,
          cluster: one.metadata.labels['fleet.cattle.io/cluster'],
          options,
          objects,
        });
      }
    }
    return deployments;
  }

  private async run(cwd: string, ...args: string[]): Promise<any[]> {
    const env = {
      PATH: process.env.PATH,
      HOME: treeWith({}),
      KUBECONFIG: this.server.kubeconfig,
      ...this.mirror.proxy,
    };
    const { stdout } = await promisify(execFile)('fleet', args, { cwd, env, maxBuffer: 2 ** 28 });
    // `fleet apply` puts no marker between its documents.
    return loadAll(stdout.replace(/^apiVersion:/gm, '---\n$&')).filter(Boolean);
  }
}
