import type { JsonObject } from '../../addon';
import { changeRecord } from './ruby';

export const DEDOT: JsonObject = { dedot: { de_dot_separator: '_', de_dot_nested: true } };

const STATUS_FIELDS = changeRecord(`
  status = record['status'].to_i
  record.merge!('status_code' => status.to_s, 'status_class' => (status / 100).to_s + 'xx') if status > 0`);

/** Filters that add the fields of the first form that a line has. A line of another form passes as it is. */
function parsers(...forms: readonly (readonly [parts: readonly RegExp[], types?: string])[]): JsonObject[] {
  const patterns = forms.map(([parts, types]) => ({
    format: 'regexp',
    expression: `/${parts.map(({ source }) => source).join('')}/`,
    types,
  }));
  const parser = {
    key_name: 'message',
    reserve_data: true,
    reserve_time: true,
    emit_invalid_record_to_error: false,
    parse: { type: 'multi_format', patterns },
  };
  return [{ parser }, STATUS_FIELDS];
}

/** The access log, with or without the host that we add to it, and nginx's error log. */
export const NGINX_LINES = parsers(
  [
    [
      /^(?<remote_addr>\S+) - (?<remote_user>[^"]+) \[(?<time_local>[^\]"]+)\] (?:"(?<hostname>[^"]*)" )?/,
      /"(?<method>[^\s"]*)(?: (?<path>[^\s"]+))?[^"]*" (?<status>\d+) (?<body_bytes_sent>\d+) /,
      /"(?<http_referer>[^"]*)" "(?<http_user_agent>[^"]*)" (?<request_length>\d+) (?<request_time>[\d.]+) /,
      /\[(?<proxy_upstream_name>[^\]]*)\] \[(?<proxy_alternative_upstream_name>[^\]]*)\] /,
      // Each is a list when nginx tried several pods, or was sent on to an error page.
      ...['addr', 'response_length', 'response_time', 'status'].map(
        (field) => new RegExp(String.raw`(?<upstream_${field}>[^\s,]*(?:(?:,| :) [^\s,]+)*) `),
      ),
      /(?<req_id>\S+)$/,
    ],
    'status:integer,body_bytes_sent:integer,request_length:integer,request_time:float',
  ],
  [[/^(?<logtime>\d{4}\/\d\d\/\d\d [\d:]+) \[(?<log_level>\w+)\] /]],
);

/** HAProxy's HTTP log, with or without what we add to its end, and the controller's own lines. */
export const HAPROXY_LINES = parsers(
  [
    [
      /^(?<client_ip>\S+):\d+ \[(?<time_local>[^\]]+)\] (?<frontend>\S+) (?<backend>(?<backend_name>[^\s/]+))\/(?<server>\S+) /,
      /(?<request_time>-?\d+)\/-?\d+\/-?\d+\/(?<response_time>-?\d+)\/\+?(?<request_time_ms>-?\d+) /,
      /(?<status>(?<upstream_status>-?\d+)) \+?(?<bytes_read>(?<body_bytes_sent>\d+)) [^"]*/,
      /"(?<method>\S+) (?<path>\S+) (?<http_version>[^\s"]+)"/,
      /(?: "(?<hostname>(?:[^"\\]|\\.)*)" "(?<http_referer>(?:[^"\\]|\\.)*)" "(?<http_user_agent>(?:[^"\\]|\\.)*)")?/,
      /(?: (?<server_addr>\S+) (?<request_length>\d+) (?<request_id>\S+))?$/,
    ],
    'status upstream_status bytes_read body_bytes_sent request_length request_time response_time request_time_ms'
      .split(' ')
      .map((field) => `${field}:integer`)
      .join(','),
  ],
  [[/^(?<logtime>\d{4}\/\d\d\/\d\d [\d:]+) (?<log_level>[A-Z]+) /]],
);
