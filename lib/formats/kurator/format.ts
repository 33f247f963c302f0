import { Reporter } from '../../base/diagnostics';
import type { YamlDocument } from '../../base/yaml/reader';
import { DEFAULT_HUB, sharesOf } from '../../fleet/plugins';
import type { KubeconfigRef } from '../../kernel/driven';
import { nameConfig } from '../../kernel/environment';
import { validateProps } from '../../kernel/validation';
import type { ClusterInput, InputFormat } from '../input-format';
import { kindOf } from '../input-format';
import type { KuratorAttachedCluster } from './documents';
import { type Kubeconfigs, readFleet, reporterOf } from './fleet';

const KINDS = ['Fleet', 'AttachedCluster'];

export const KURATOR_FORMAT: InputFormat = {
  kinds: KINDS,
  claims: (document) => KINDS.includes(kindOf(document)),

  read({ documents, clusterNames }, given, report) {
    const options = { ...given, hub: given.hub ?? DEFAULT_HUB };
    const ofKind = (kind: string): YamlDocument[] => documents.filter((document) => kindOf(document) === kind);
    const kubeconfigs = readKubeconfigs(ofKind('AttachedCluster'), report);
    const fleets = ofKind('Fleet');
    if (fleets.length === 0 && options.driveFromHub) {
      // With no Fleet to say who is a member, every cluster is.
      const members = clusterNames.map((name) => ({ name }));
      return [...sharesOf({ ...options, members, plugins: {} })].map(([name, props]) => ({
        name,
        props,
        locate: () => ({}),
      }));
    }
    if (fleets.length === 0 && documents[0]) {
      reporterOf(documents[0], report)
        .at('kind')
        .warn('has no effect without a Fleet that lists it', "name the Fleet's file too");
    }
    const shares = fleets.flatMap((fleet) => readFleet(fleet, kubeconfigs, options, report));
    return withoutRivals(shares, report);
  },
};

function readKubeconfigs(documents: readonly YamlDocument[], parent: Reporter): Kubeconfigs {
  const kubeconfigs = new Map<string, KubeconfigRef>();
  for (const document of documents) {
    const report = reporterOf(document, parent);
    if (!validateProps('KuratorAttachedCluster', document.value, report)) continue;
    const { metadata, spec } = document.value as unknown as KuratorAttachedCluster;
    const id = `${metadata.namespace ?? 'default'}/${metadata.name}`;
    const kubeconfig = { name: spec.kubeconfig.name, key: spec.kubeconfig.key || 'value' };
    // Kurator's examples repeat a cluster in every file that uses it.
    if (JSON.stringify(kubeconfigs.get(id) ?? kubeconfig) !== JSON.stringify(kubeconfig)) {
      report.at('spec', 'kubeconfig').error(`differs from that of an earlier AttachedCluster ${id}`, 'keep one');
    }
    kubeconfigs.set(id, kubeconfig);
  }
  return kubeconfigs;
}

/** Two Fleets may share a cluster, but must not both configure the same plugin on it. */
function withoutRivals(shares: readonly ClusterInput[], parent: Reporter): ClusterInput[] {
  const owners = new Map<string, Reporter>();
  return shares.filter(({ name, props, locate }) => {
    const plugins = Object.entries(props.plugins ?? {}).filter(([, config]) => config !== undefined);
    const rivals = plugins.filter(([plugin]) => {
      const report = new Reporter((diagnostic) => parent.forward({ ...diagnostic, cluster: name }), locate).at(
        'plugins',
        plugin,
      );
      const owner = owners.get(`${name} ${plugin}`);
      if (owner) report.error(`is given to this cluster by ${nameConfig(owner)} too`, 'keep it in one Fleet');
      else owners.set(`${name} ${plugin}`, report);
      return owner !== undefined;
    });
    return rivals.length === 0;
  });
}
