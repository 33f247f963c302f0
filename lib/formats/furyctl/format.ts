import type { Reporter } from '../../base/diagnostics';
import type { YamlDocument } from '../../base/yaml/reader';
import type { ClusterInput, InputFormat } from '../input-format';
import { kindOf } from '../input-format';
import { propsAsWritten, readFuryctlDocument } from './reader';
import { fetchRemoteValues, type RemoteValues } from './remote-values';

/** What to take out of a file of another furyctl kind, besides the parts that create the cluster. */
const OTHER_KINDS: Readonly<Record<string, string>> = {
  OnPremises:
    'remove spec.kubernetes, auth.oidcKubernetesAuth, dr.etcdBackup and logging.operator.fluentd and .fluentbit, ' +
    'and with Cilium give networking.cilium the podCidr and a maskSize',
  EKSCluster:
    'remove spec.infrastructure, spec.kubernetes, spec.toolsConfiguration, spec.region, spec.tags, modules.aws and ' +
    'ingress.dns, write a dns01 issuer as clusterIssuer.solvers, and set dr.type to on-premises with an externalEndpoint in place of velero.eks',
};

export const FURYCTL_FORMAT: InputFormat = {
  kinds: ['KFDDistribution'],
  fileNames: ['furyctl.yaml', 'furyctl.yml'],
  claims: (document) => kindOf(document) === 'KFDDistribution' || Object.hasOwn(OTHER_KINDS, kindOf(document)),

  async read({ documents }, options, report) {
    const remote: RemoteValues | undefined = options.allowRemote ? new Map() : undefined;
    const clusters = new Map<string, { input: ClusterInput; source?: string }>();
    for (const document of documents) {
      if (refuseOtherKind(document, report)) continue;
      if (remote) await fetchRemoteValues(propsAsWritten(document.value), remote);
      const input = readFuryctlDocument(document, { ...options, remote }, report);
      if (!input) continue;
      const where = document.locator({ cluster: input.name })(['metadata', 'name']);
      const first = clusters.get(input.name);
      if (first) {
        const message = `names the same cluster as ${first.source}`;
        report.forward({ severity: 'error', message, fix: 'give each KFDDistribution its own name', ...where });
      } else {
        clusters.set(input.name, { input, source: where.source });
      }
    }
    return [...clusters.values()].map(({ input }) => input);
  },
};

function refuseOtherKind(document: YamlDocument, report: Reporter): boolean {
  const kind = kindOf(document);
  if (kind === 'KFDDistribution') return false;
  report.forward({
    severity: 'error',
    message: `a file of kind ${kind} also creates the cluster; Flotilla takes only its spec.distribution and spec.plugins`,
    fix: `in a copy of the file, set kind to KFDDistribution, ${OTHER_KINDS[kind]}`,
    ...document.locator()(['kind']),
  });
  return true;
}
