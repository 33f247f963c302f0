import { ENDPOINTS } from '../../kernel/records';
import type { BuiltCluster } from '../../kernel/registry';

/** Lists a published endpoint as open, which stops `flotilla diff`. The cause follows "because". */
export function markOpen(cluster: BuiltCluster, name: string, cause: string): void {
  const known = cluster.all(ENDPOINTS).findLast((one) => one.name === name);
  if (known && known.access !== 'cluster')
    ENDPOINTS.add(cluster.chart, { name, url: known.url, access: 'open', cause });
}
