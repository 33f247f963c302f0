import { isJsonObject, type JsonObject, mapAt, quantityValue } from '../../addon';
import type { FlowKey } from './flows';

type OutputKey = FlowKey | 'errors';

export const BUFFER_VOLUME = '20Gi';

/** Percent of the volume. The rest is for the file system, chunks' metadata and the outputs that teams add. */
const SHARES: Readonly<Record<OutputKey, number>> = {
  kubernetes: 30,
  infra: 14,
  ingressNginx: 8,
  ingressHaproxy: 8,
  audit: 6,
  events: 2,
  systemdCommon: 3,
  systemdEtcd: 2,
  errors: 2,
};

/** Outputs to which the operator gives no buffer on the volume. */
const UNBUFFERED = ['nullout', 'relabel', 'mattermost', 'vmwareLogInsight'];

/** An output that stops taking logs when its share of the volume is full. Its own settings win. */
export function withinVolume(spec: JsonObject, key: OutputKey): JsonObject {
  const mebibytes = Math.floor((quantityValue(BUFFER_VOLUME) * SHARES[key]) / 100 / 2 ** 20);
  const limit = { total_limit_size: `${mebibytes}m`, overflow_action: 'block' };
  return Object.fromEntries(
    Object.entries(spec).map(([plugin, settings]) => {
      const buffer = mapAt(settings, 'buffer');
      const onVolume = !UNBUFFERED.includes(plugin) && buffer?.type !== 'memory' && !buffer?.disabled;
      return [plugin, isJsonObject(settings) && onVolume ? { ...settings, buffer: { ...limit, ...buffer } } : settings];
    }),
  );
}

/** The buffer before one of our stores, which waits for it however long it is down. */
export function storeBuffer(key: OutputKey): JsonObject {
  return {
    // Not by time too: an outage would leave a file a minute for each container, and their blocks, inodes and
    // descriptors do not count towards the limit. Once the queue is full, chunks grow to their whole size.
    tags: 'tag',
    queued_chunks_limit_size: 256,
    chunk_limit_size: '2m',
    flush_mode: 'interval',
    flush_interval: '10s',
    flush_thread_count: key === 'kubernetes' || key === 'infra' ? 8 : 4,
    retry_forever: true,
    retry_max_interval: '30',
  };
}
