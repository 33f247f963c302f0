import { setTimeout as sleep } from 'node:timers/promises';
import { describeObject } from '../../../lib/kernel/kubernetes';
import { secretReferencesOf } from '../../../lib/review/secret-references';
import type { ApiServer } from '../support';
import { constraintCrd } from '../support/install';

const DEFAULT_CLASS = 'storageclass.kubernetes.io/is-default-class';

/**
 * Stands in for all that needs a node, since no pod runs:
 * - the kubelet and the workload controllers: a workload is ready once a node has the labels that it selects, and the
 *   Secrets and the StorageClass that it names exist;
 * - a provisioner: a claim is bound once its class exists;
 * - Gatekeeper, which makes a CRD of each ConstraintTemplate;
 * - cert-manager and the charts' certificate hooks, which write TLS Secrets;
 * - MetalLB, which makes its speakers' key, and gives a load balancer an address once there is a pool;
 * - External Secrets, which writes a Secret once its store exists and admits the namespace.
 */
export class StandIns {
  /** The labels of the nodes that have joined. */
  nodeLabels: Record<string, string> = { 'kubernetes.io/os': 'linux' };
  /** Why each workload that is not ready is waiting. */
  waiting: string[] = [];
  /** Further stand-ins, which run in each round and give their objections. */
  readonly others: (() => Promise<(string | undefined)[]>)[] = [];
  private running?: Promise<void>;
  private stopped = false;
  private readonly constraintKinds = new Set<string>();

  constructor(private readonly server: ApiServer) {}

  start(): void {
    this.running = (async () => {
      while (!this.stopped) {
        this.waiting = await this.round().catch((error) => [`the stand-ins failed: ${error}`]);
        await sleep(1000);
      }
    })();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.running;
  }

  private async round(): Promise<string[]> {
    const { server } = this;
    const waiting: (string | undefined)[] = [];
    const classes = await server.list('storage.k8s.io/v1', 'StorageClass');
    for (const claim of await server.list('v1', 'PersistentVolumeClaim')) {
      const wanted = claim.spec.storageClassName;
      // No pod holds a deleted claim, so it goes at once, as it would once the pod had ended.
      if (claim.metadata.deletionTimestamp) await server.patch(claim, { metadata: { finalizers: null } });
      else if (claim.status.phase === 'Bound') continue;
      else if (
        classes.some(({ metadata }) => (wanted ? metadata.name === wanted : metadata.annotations?.[DEFAULT_CLASS]))
      ) {
        waiting.push(await server.patch(claim, { status: { phase: 'Bound' } }, '/status'));
      }
    }
    for (const kind of ['Deployment', 'StatefulSet', 'DaemonSet']) {
      for (const workload of await server.list('apps/v1', kind)) waiting.push(await this.runWorkload(workload));
    }
    for (const job of await server.list('batch/v1', 'Job')) waiting.push(await this.runJob(job));
    for (const { metadata, spec } of await server.list('cert-manager.io/v1', 'Certificate')) {
      await this.issue(metadata.namespace, spec.secretName, ['tls.crt', 'tls.key', 'ca.crt']);
    }
    waiting.push(...(await this.giveAddresses()), ...(await this.syncSecrets()));
    for (const template of await server.list('templates.gatekeeper.sh/v1', 'ConstraintTemplate')) {
      const api = `constraints.gatekeeper.sh/${template.spec.crd.spec.names.kind}`;
      if (!this.constraintKinds.has(api)) waiting.push(await server.apply(constraintCrd(api, [template])));
      this.constraintKinds.add(api);
    }
    for (const other of this.others) waiting.push(...(await other()));
    return waiting.filter((reason) => reason !== undefined);
  }

  private async giveAddresses(): Promise<(string | undefined)[]> {
    const { server } = this;
    if (!(await server.find('apps/v1', 'Deployment', 'metallb-controller', 'metallb-system'))) return [];
    await this.issue('metallb-system', 'metallb-memberlist', ['secretkey']);
    if ((await server.list('metallb.io/v1beta1', 'IPAddressPool')).length === 0) return [];
    const pending = (await server.list('v1', 'Service')).filter(
      ({ spec, status }) => spec.type === 'LoadBalancer' && !status.loadBalancer.ingress,
    );
    const status = { loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } };
    return Promise.all(pending.map((service) => server.patch(service, { status }, '/status')));
  }

  private async syncSecrets(): Promise<string[]> {
    const waiting: string[] = [];
    for (const sync of await this.server.list('external-secrets.io/v1', 'ExternalSecret')) {
      const { metadata, spec } = sync;
      const store = await this.server.find('external-secrets.io/v1', 'ClusterSecretStore', spec.secretStoreRef.name);
      if (store?.spec.conditions.some(({ namespaces }) => namespaces?.includes(metadata.namespace))) {
        await this.issue(metadata.namespace, spec.target.name, Object.keys(spec.target.template.data ?? {}));
      } else waiting.push(`${describeObject(sync)} waits for its store`);
    }
    return waiting;
  }

  private async runWorkload(workload: any): Promise<string | undefined> {
    const { kind, metadata, spec, status } = workload;
    if (status.observedGeneration === metadata.generation) return undefined;
    // With no such node it wants no pod, and so lacks nothing.
    const isIdle = kind === 'DaemonSet' && spec.template.spec.nodeSelector?.['kubernetes.io/os'] === 'windows';
    const obstacle = isIdle ? undefined : await this.obstacleOf(workload);
    if (obstacle) return obstacle;
    const count = spec.replicas ?? 1;
    const replicas = { replicas: count, readyReplicas: count, updatedReplicas: count, availableReplicas: count };
    const ready = {
      Deployment: {
        ...replicas,
        conditions: [
          { type: 'Available', status: 'True' },
          { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
        ],
      },
      StatefulSet: { ...replicas, currentReplicas: count },
      DaemonSet: {
        desiredNumberScheduled: 1,
        currentNumberScheduled: 1,
        updatedNumberScheduled: 1,
        numberAvailable: 1,
        numberReady: 1,
      },
    }[kind as string];
    return this.server.patch(workload, { status: { ...ready, observedGeneration: metadata.generation } }, '/status');
  }

  private async runJob(job: any): Promise<string | undefined> {
    if (job.status.completionTime) return undefined;
    const obstacle = await this.obstacleOf(job);
    if (obstacle) return obstacle;
    const args: string[] = job.spec.template.spec.containers[0].args ?? [];
    const made = args[0] === 'create' && args.find((arg) => arg.startsWith('--secret-name='))?.split('=')[1];
    if (made) await this.issue(job.metadata.namespace, made, ['ca', 'cert', 'key']);
    if (job.metadata.name === 'envoy-gateway-gateway-helm-certgen') {
      await this.issue(job.metadata.namespace, 'envoy-gateway', ['tls.crt', 'tls.key', 'ca.crt']);
    }
    const now = new Date().toISOString();
    const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
    return this.server.patch(
      job,
      { status: { startTime: now, completionTime: now, succeeded: 1, conditions } },
      '/status',
    );
  }

  private async obstacleOf(workload: any): Promise<string | undefined> {
    const { apiVersion, kind, metadata, spec } = workload;
    const { name: own, namespace } = metadata;
    const pod = spec.template.spec;
    const claims = (pod.volumes ?? []).flatMap((volume: any) => volume.persistentVolumeClaim?.claimName ?? []);
    for (const template of spec.volumeClaimTemplates ?? []) {
      for (let index = 0; index < spec.replicas; index++) {
        const name = `${template.metadata.name}-${own}-${index}`;
        claims.push(name);
        if (await this.server.find('v1', 'PersistentVolumeClaim', name, namespace)) continue;
        await this.server.apply({
          apiVersion: 'v1',
          kind: 'PersistentVolumeClaim',
          metadata: { name, namespace },
          spec: template.spec,
        });
      }
    }
    const waits = (what: string) => `${describeObject(workload)} waits for ${what}`;
    for (const [key, value] of Object.entries(pod.nodeSelector ?? {})) {
      if (this.nodeLabels[key] !== value) return waits(`a node with ${key}=${value}`);
    }
    for (const { name, key } of secretReferencesOf({ apiVersion, kind, metadata: { name: own, namespace }, spec })) {
      const secret = await this.server.find('v1', 'Secret', name, namespace);
      if (!secret || (key && secret.data?.[key] === undefined)) return waits(`Secret ${name} ${key ?? ''}`);
    }
    for (const name of claims) {
      const claim = await this.server.find('v1', 'PersistentVolumeClaim', name, namespace);
      if (claim?.status.phase !== 'Bound') return waits(`claim ${name}`);
    }
    return undefined;
  }

  private async issue(namespace: string, name: string, keys: readonly string[]): Promise<void> {
    if (await this.server.find('v1', 'Secret', name, namespace)) return;
    const stringData = Object.fromEntries(keys.map((key) => [key, 'stand-in']));
    await this.server.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData });
  }
}
