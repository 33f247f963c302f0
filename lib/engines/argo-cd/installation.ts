import { posix } from 'node:path';
import type { JsonObject } from '../../base/json';
import type { DeliveryContext, RemoteSource } from '../delivery';
import { DEFAULT_NAMESPACE, OWN_CLUSTER } from './names';

/** Where Argo CD runs, and where it finds the tree. */
export class Installation {
  readonly namespace: string;
  /** One Argo CD delivers to every cluster, and knows each by its name. */
  readonly isCentral: boolean;
  readonly isGit: boolean;
  readonly remote: RemoteSource;
  private readonly path: string;

  constructor({ settings: { source, remote }, props }: DeliveryContext) {
    this.namespace = props.argoCdNamespace ?? DEFAULT_NAMESPACE;
    this.isCentral = props.argoCdCentral ?? false;
    this.isGit = source.kind === 'GitRepository';
    // A missing address has been reported, and the run goes on only to find other errors.
    this.remote = remote ?? { url: '', ref: {} };
    this.path = source.path;
  }

  /** An Application's source for a folder of a cluster. */
  source(cluster: string, folder: string): JsonObject {
    const { url, ref } = this.remote;
    return { repoURL: url, targetRevision: ref.branch ?? ref.tag, path: posix.join(this.path, cluster, folder) };
  }

  destination(cluster: string): JsonObject {
    return this.isCentral ? { name: cluster } : { server: OWN_CLUSTER };
  }

  /** Where the Applications themselves go. */
  get ownDestination(): JsonObject {
    return { server: OWN_CLUSTER, namespace: this.namespace };
  }
}
