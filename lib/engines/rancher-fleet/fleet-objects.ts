import type { Reporter } from '../../base/diagnostics';
import { isDnsSubdomain } from '../../base/schema/formats';
import { compare } from '../../base/sorting';
import { toYamlDocuments } from '../../base/yaml/writer';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { ClusterModel, FileSet } from '../../kernel/model';
import { CLUSTER_LABEL, RANCHER_WORKSPACE } from '../../rancher/names';
import { checkGitSettings, rancherCluster, rancherGitRepo, rancherGroup } from '../../rancher/objects';
import type { RancherGroupConfig } from '../../rancher/props';
import type { MemberGroup } from '../../rancher/records';
import { FLEET_SHARDS, RANCHER_CLUSTER } from '../../rancher/records';
import type { DeliverySettings } from '../delivery';
import { type ChartLogin, loginSettings } from './chart-logins';
import type { RancherDeliveryProps } from './props';

/** With no pod network the nodes are not ready, and the agent is what brings it. */
const BEFORE_NETWORK = {
  hostNetwork: true,
  agentTolerations: [{ key: 'node.kubernetes.io/not-ready', operator: 'Exists', effect: 'NoSchedule' }],
} as const;

/** What is applied once, on the cluster where Fleet's controller runs. */
export class FleetObjects {
  private readonly clusters: KubernetesObject[] = [];
  private readonly logins: ChartLogin[] = [];
  /** Absent until a cluster's plugin says. */
  private shards?: string[];

  constructor(
    private readonly props: RancherDeliveryProps & { readonly name: string },
    private readonly settings: DeliverySettings,
    private readonly groups: readonly MemberGroup[],
  ) {}

  add({ name, units, inventory, all }: ClusterModel, logins: readonly ChartLogin[]): void {
    this.logins.push(...logins);
    const config = { ...(units.some(({ network }) => network) && BEFORE_NETWORK), ...all(RANCHER_CLUSTER)[0] };
    this.clusters.push(rancherCluster(name, { ...inventory.labels, [CLUSTER_LABEL]: name }, config));
    for (const ids of all(FLEET_SHARDS)) this.shards = [...(this.shards ?? []), ...ids];
  }

  files(report: Reporter): FileSet {
    const { clusterGroups = [], ...git } = this.props;
    const { remote, source } = this.settings;
    checkGitSettings(git, this.shards, report.at('rancherFleet'));
    if (git.shard !== undefined && !this.shards) {
      report.advise(`no RancherFleetPlugin says which shards exist, so shard ${git.shard} is not checked`);
    }
    const namespaces = [
      ...new Set(this.clusters.map(({ metadata }) => metadata.namespace ?? RANCHER_WORKSPACE)),
    ].sort();
    const selector = { matchExpressions: [{ key: CLUSTER_LABEL, operator: 'Exists' }] } as const;
    const groups = [
      ...namespaces.flatMap((namespace) => [{ name: git.name, namespace, selector }, ...this.groupsIn(namespace)]),
      ...clusterGroups,
    ];
    const files = new Map([
      ['clusters.yaml', toYamlDocuments(this.clusters.toSorted((a, b) => compare(a.metadata.name, b.metadata.name)))],
      ['groups.yaml', toYamlDocuments(groups.map(rancherGroup))],
    ]);
    if (!remote) {
      report.at('gitUrl').warn('is not set, so objects/ has no GitRepo', "pass the repository's URL with --git-url");
      return files;
    }
    const folder = [source.path, 'bundles'].filter(Boolean).join('/');
    const repository = { repo: remote.url, branch: remote.ref.branch, clientSecretName: remote.secretName };
    const login = git.helmSecretName === undefined ? loginSettings(this.logins, folder, report) : {};
    const repos = namespaces.map((namespace) =>
      rancherGitRepo({
        ...git,
        ...login,
        ...repository,
        namespace,
        paths: [folder],
        targets: [{ clusterGroup: git.name }],
      }),
    );
    return files.set('gitrepos.yaml', toYamlDocuments(repos));
  }

  /** By member and not by the group's own selector, since a Cluster that Rancher made has only our one label. */
  private groupsIn(namespace: string): RancherGroupConfig[] {
    const { name: own, clusterGroups = [] } = this.props;
    const taken = [own, ...clusterGroups.map(({ name }) => name)];
    const here = this.clusters.flatMap(({ metadata }) => (metadata.namespace === namespace ? metadata.name : []));
    return [...new Map(this.groups.map((group) => [group.name, group])).values()].flatMap(({ name, labels }) => {
      const members = new Set(this.groups.flatMap((group) => (group.name === name ? group.members : [])));
      const values = here.filter((cluster) => members.has(cluster)).sort();
      if (values.length === 0 || taken.includes(name) || !isDnsSubdomain(name)) return [];
      return {
        name,
        namespace,
        labels,
        selector: { matchExpressions: [{ key: CLUSTER_LABEL, operator: 'In', values }] },
      };
    });
  }
}
