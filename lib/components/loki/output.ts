import type { JsonObject, StringMap } from '../../addon';
import { storeBuffer } from '../logging-operator/buffers';
import { type LogFlow, lastFilters } from '../logging-operator/flows';
import type { LogDestination } from '../logging-operator/logging-operator';
import { setFields } from '../logging-operator/ruby';

/** Pods' own labels stay in the line: as Loki's labels, more than a few would have it refuse the logs. */
const POD_LABELS = {
  namespace: '$.kubernetes.namespace_name',
  pod: '$.kubernetes.pod_name',
  container: '$.kubernetes.container_name',
  host: '$.kubernetes.host',
};

/**
 * The plugin takes a label's field out of the line, so these two are copies. Any client can make up a method or a host, and
 * each new value is a stream, of which Loki allows only so many.
 */
const REQUEST_LABEL_FIELDS = setFields({
  _method: `record['method']&.then { |method| %w[GET HEAD POST PUT PATCH DELETE OPTIONS].include?(method) ? method : 'OTHER' }`,
  _hostname: `
    routed = !(record['proxy_upstream_name'] || record['backend']).to_s.match?(/\\A(-?|upstream-default-backend|https?|.*_default-local-service_.*)\\z/)
    record['hostname'][0, 253] if routed && record['hostname']`,
});
const REQUEST_LABELS = {
  method: '$._method',
  hostname: '$._hostname',
  status_code: '$.status_code',
  status_class: '$.status_class',
};

/** How to reach a Loki: fields of the operator's `loki` output. */
export interface LokiAccess extends JsonObject {
  readonly url: string;
}

export function lokiOutput(
  { key, lokiLabel, holds }: Pick<LogFlow, 'lokiLabel' | 'holds'> & { readonly key: LogFlow['key'] | 'errors' },
  access: LokiAccess,
  labels?: StringMap,
): JsonObject {
  return {
    loki: {
      ...access,
      labels: holds === 'requests' ? { ...POD_LABELS, ...REQUEST_LABELS } : POD_LABELS,
      // Loki refuses a line an hour behind its stream's newest, so after an outage two Fluentds must not share a stream.
      extra_labels: { ...labels, flow: lokiLabel, collector: '#{Socket.gethostname}' },
      // Loki drops a line that it already has only within one stream, and another thread may send a chunk again.
      include_thread_label: false,
      buffer: storeBuffer(key),
    },
  };
}

export function lokiFilters(flow: LogFlow): JsonObject[] {
  return flow.holds === 'requests' ? [REQUEST_LABEL_FIELDS] : lastFilters(flow);
}

/** Sends every flow to one Loki. */
export function toLoki(access: LokiAccess): Pick<LogDestination, 'output' | 'filters'> {
  return { output: (flow) => lokiOutput(flow, access), filters: lokiFilters };
}
