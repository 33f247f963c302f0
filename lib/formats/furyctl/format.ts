import type { ClusterInput, InputFormat } from '../input-format';
import { kindOf } from '../input-format';
import { isFuryctlKind, KINDS } from './kinds';
import { propsAsWritten, readFuryctlDocument } from './reader';
import { fetchRemoteValues, type RemoteValues } from './remote-values';

export const FURYCTL_FORMAT: InputFormat = {
  kinds: Object.keys(KINDS),
  fileNames: ['furyctl.yaml', 'furyctl.yml'],
  claims: (document) => isFuryctlKind(kindOf(document)),

  async read({ documents }, options, report) {
    const remote: RemoteValues | undefined = options.allowRemote ? new Map() : undefined;
    const clusters = new Map<string, { input: ClusterInput; source?: string }>();
    for (const document of documents) {
      if (remote) await fetchRemoteValues(propsAsWritten(document.value), remote);
      const input = readFuryctlDocument(document, { ...options, remote }, report);
      if (!input) continue;
      const where = document.locator({ cluster: input.name })(['metadata', 'name']);
      const first = clusters.get(input.name);
      if (first) {
        const message = `names the same cluster as ${first.source}`;
        report.forward({ severity: 'error', message, fix: 'give each cluster its own name', ...where });
      } else {
        clusters.set(input.name, { input, source: where.source });
      }
    }
    return [...clusters.values()].map(({ input }) => input);
  },
};
