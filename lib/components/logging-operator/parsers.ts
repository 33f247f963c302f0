import type { JsonObject } from '../../addon';

export const DEDOT: JsonObject = { dedot: { de_dot_separator: '_', de_dot_nested: true } };

/** Adds the fields that it finds in a line. A line of another form passes as it is. */
function parser(parse: JsonObject, more?: JsonObject): JsonObject {
  return {
    parser: {
      key_name: 'message',
      reserve_data: true,
      reserve_time: true,
      emit_invalid_record_to_error: false,
      parse,
      ...more,
    },
  };
}

function patterns(...forms: readonly (readonly [pattern: RegExp, types?: string])[]): JsonObject {
  return {
    type: 'multi_format',
    patterns: forms.map(([pattern, types]) => ({ format: 'regexp', expression: String(pattern), types })),
  };
}

export const JSON_LINES = parser({ type: 'json' }, { remove_key_name_field: true });

/** The controller's default access log, and nginx's error log. */
export const NGINX_LINES = parser(
  patterns(
    [
      /^(?<remote_addr>\S+) - (?<remote_user>\S+) \[(?<time_local>[^\]]+)\] "(?<method>\S+) (?<path>\S+)[^"]*" (?<status>\d+) (?<body_bytes_sent>\d+) "(?<http_referer>[^"]*)" "(?<http_user_agent>[^"]*)" (?<request_length>\d+) (?<request_time>[\d.]+) \[(?<proxy_upstream_name>[^\]]*)\] .* (?<req_id>\S+)$/,
      'status:integer,body_bytes_sent:integer,request_length:integer,request_time:float',
    ],
    [/^\d{4}\/\d\d\/\d\d [\d:]+ \[(?<log_level>\w+)\] /],
  ),
);

/** HAProxy's HTTP log, which is the controller's default. */
export const HAPROXY_LINES = parser(
  patterns([
    /(?<client_ip>\S+):\d+ \[(?<time_local>[^\]]+)\] (?<frontend>\S+) (?<backend>[^\s/]+)\/(?<server>\S+) \S+\/\+?(?<request_time_ms>-?\d+) (?<status>-?\d+) \+?(?<bytes_read>\d+) .*"(?<method>\S+) (?<path>\S+)[^"]*"$/,
    'status:integer,bytes_read:integer,request_time_ms:integer',
  ]),
);
