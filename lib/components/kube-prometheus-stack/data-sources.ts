import type { JsonObject, Services } from '../../addon';

/** A store of metrics beside Prometheus. */
export interface LongTermStore {
  readonly writeUrl: string;
  readonly queryUrl: string;
  readonly tenant: string;
}

export const TENANT_HEADER = 'X-Scope-OrgID';

/** Finds `traceID=…`, `"trace_id":"…"` and their like in a log line. */
const TRACE_ID = String.raw`[tT]race[_-]?[iI][dD][\\"]*[=:][\\" ]*([0-9a-fA-F]{16,32})`;

/** Grafana's data sources beyond Prometheus and Alertmanager, which the chart makes. */
export function dataSources({ logs, traces }: Services, mimir: LongTermStore | undefined): JsonObject[] {
  const source = (name: string, type: string, url: string, more: JsonObject): JsonObject => ({
    name,
    uid: name.toLowerCase(),
    type,
    url,
    access: 'proxy',
    ...more,
  });
  // Grafana expands `${...}` in these files, and takes `$$` for a plain dollar.
  const toTrace = {
    derivedFields: [{ name: 'TraceID', datasourceUid: 'tempo', matcherRegex: TRACE_ID, url: '$${__value.raw}' }],
  };
  const toLogs = {
    tracesToLogsV2: {
      datasourceUid: 'loki',
      tags: [
        { key: 'k8s.namespace.name', value: 'namespace' },
        { key: 'k8s.pod.name', value: 'pod' },
      ],
      filterByTraceID: true,
      spanStartTimeShift: '-5m',
      spanEndTimeShift: '5m',
    },
  };
  return [
    mimir &&
      source('Mimir', 'prometheus', mimir.queryUrl, {
        jsonData: { prometheusType: 'Mimir', httpHeaderName1: TENANT_HEADER },
        secureJsonData: { httpHeaderValue1: mimir.tenant },
      }),
    logs && source('Loki', 'loki', logs.lokiUrl, { jsonData: traces && toTrace }),
    traces && source('Tempo', 'tempo', traces.tempoUrl, { jsonData: logs && toLogs }),
  ].filter((one) => one !== undefined);
}
