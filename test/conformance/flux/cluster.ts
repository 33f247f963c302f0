import { setTimeout as sleep } from 'node:timers/promises';
import { describeObject } from '../../../lib/kernel/kubernetes';
import { run } from '../../../lib/review/programs';
import { ApiServer, realCrd, tempFolder } from '../support';
import { freePorts, Programs } from '../support/programs';
import type { Mirror } from './mirror';
import { StandIns } from './stand-ins';

export const CONTROLLERS = ['source-controller', 'kustomize-controller', 'helm-controller'];
export const KUSTOMIZATION = ['kustomize.toolkit.fluxcd.io/v1', 'Kustomization'] as const;
export const RELEASE = ['helm.toolkit.fluxcd.io/v2', 'HelmRelease'] as const;
/** Long, since it only bounds a failure. */
export const PATIENCE_MS = 20 * 60_000;

const SOURCES = ['Bucket', 'ExternalArtifact', 'GitRepository', 'HelmChart', 'HelmRepository', 'OCIRepository'];

/** An API server with stand-ins for its nodes, and on request the real Flux controllers. */
export class Cluster {
  readonly api = new ApiServer();
  readonly standIns = new StandIns(this.api);
  private readonly home = tempFolder();
  private readonly controllers = new Programs(this.home);

  constructor(private readonly mirror: Mirror) {}

  async start(): Promise<void> {
    await this.api.start();
    const metadata = { name: 'standard', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } };
    await this.api.apply({ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata, provisioner: 'stand-in' });
    this.standIns.start();
  }

  async stop(): Promise<void> {
    await this.controllers.stop();
    await this.standIns.stop();
    await this.api.stop();
  }

  /** Runs commands as a user would, with this cluster as kubectl's context. */
  shell(commands: string, cwd: string): Promise<string> {
    return run('sh', ['-ec', commands], { cwd, env: this.environment });
  }

  /** What `flux install` does. Only the pauses between attempts are shorter than its defaults. `settings` are more flags for the two appliers. */
  async installFlux(settings: Record<string, string> = {}): Promise<void> {
    const apis = [
      ...SOURCES.map((kind) => `source.toolkit.fluxcd.io/${kind}`),
      'kustomize.toolkit.fluxcd.io/Kustomization',
      'helm.toolkit.fluxcd.io/HelmRelease',
    ];
    for (const api of apis) expect(await this.api.apply(await realCrd(api))).toBeUndefined();
    const [port] = await freePorts(1);
    const storage = {
      'storage-path': tempFolder(),
      'storage-addr': `127.0.0.1:${port}`,
      'storage-adv-addr': `127.0.0.1:${port}`,
    };
    const flags = { 'metrics-addr': 0, 'health-addr': 0, 'requeue-dependency': '5s', 'max-retry-delay': '15s' };
    for (const name of CONTROLLERS) {
      const own = name === 'source-controller' ? storage : settings;
      await this.launch(name, { ...flags, ...own }, { RUNTIME_NAMESPACE: 'flux-system' });
    }
  }

  /** Starts a controller against this cluster, and waits until it has logged `started`. */
  launch(
    program: string | readonly string[],
    flags: Record<string, unknown>,
    env: Record<string, string>,
    started = 'Starting workers',
  ): Promise<void> {
    const base = { PATH: process.env.PATH, TMPDIR: this.home, ...this.environment };
    return this.controllers.launch(program, started, flags, { ...base, ...env });
  }

  /** Waits until there is nothing left to wait for, and else fails with what that was. */
  async until(pending: () => Promise<string[]>): Promise<void> {
    const deadline = Date.now() + PATIENCE_MS - 60_000;
    for (let left = await pending(); left.length > 0; left = await pending()) {
      if (Date.now() > deadline) throw new Error([...left, ...this.standIns.waiting].join('\n'));
      await sleep(2000);
      if (process.env.FLOTILLA_TEST_VERBOSE) process.stderr.write(`waiting for:\n  ${left.join('\n  ')}\n`);
    }
  }

  /** Waits until the root, these units and every release are Ready, at a revision of the tree. */
  reconciled(units: readonly string[], revision: string): Promise<void> {
    return this.until(() => this.pending(units, revision));
  }

  /** What is not yet so. */
  async pending(units: readonly string[], revision: string): Promise<string[]> {
    const kustomizations = await this.api.list(...KUSTOMIZATION);
    const releases = await this.api.list(...RELEASE);
    const stalled = releases.find(isStalled);
    if (stalled) throw new Error(`Flux has given up on ${describeObject(stalled)}: ${readiness(stalled)?.message}`);
    const names = kustomizations.map(({ metadata }) => metadata.name);
    const behind = (one: any) => one.kind === 'Kustomization' && !one.status?.lastAppliedRevision?.includes(revision);
    return [
      ...['flotilla', ...units].filter((name) => !names.includes(name)).map((name) => `no Kustomization ${name}`),
      ...[...kustomizations, ...releases]
        .filter((one) => !isReady(one) || behind(one) || one.metadata.deletionTimestamp)
        .map((one) => `${describeObject(one)}: ${readiness(one)?.message}`),
    ];
  }

  /** The attempts that Flux has reported as failed. */
  async failures(): Promise<string[]> {
    const events = await this.api.list('v1', 'Event');
    return events
      .filter(
        ({ reason, involvedObject }) =>
          ['Kustomization', 'HelmRelease'].includes(involvedObject.kind) && reason.endsWith('Failed'),
      )
      .map(({ involvedObject, reason, message }) => `${involvedObject.name}: ${reason}: ${message}`);
  }

  private get environment(): Record<string, string> {
    return { HOME: this.home, KUBECONFIG: this.api.kubeconfig, ...this.mirror.proxy };
  }
}

function readiness({ status }: any): any {
  return status?.conditions?.find(({ type }: any) => type === 'Ready');
}

export function isReady(object: any): boolean {
  return readiness(object)?.status === 'True' && object.status.observedGeneration === object.metadata.generation;
}

/** Whether Flux will not try again until the object changes. */
export function isStalled(object: any): boolean {
  const stalled = object?.status?.conditions?.find(({ type }: any) => type === 'Stalled');
  return stalled !== undefined && stalled.observedGeneration === object.metadata.generation;
}
