import { type JsonObject, kube } from '../../addon';
import { storeBuffer } from '../logging-operator/buffers';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import type { LogFlow } from '../logging-operator/flows';
import { JSON_FIELDS_AS_TEXT } from '../logging-operator/json-lines';
import type { LogDestination } from '../logging-operator/logging-operator';
import { setFields } from '../logging-operator/ruby';
import { OPENSEARCH_HOST, OPENSEARCH_MAJOR, OPENSEARCH_PORT } from './chart';
import { TEMPLATE, TEMPLATE_NAME } from './index-template';

const FOLDER = '/fluentd/opensearch';
const TEMPLATE_FILE = 'index-template.json';

/** Given before the buffer, so that a chunk which is sent again replaces what it stored the first time. */
const DOCUMENT_ID = setFields(
  { _id: `record['_id'] || SecureRandom.urlsafe_base64(15)` },
  { prepare_value: `require 'securerandom'` },
);

function output({ key, indexPrefix }: LogFlow): JsonObject {
  return {
    opensearch: {
      host: OPENSEARCH_HOST,
      port: OPENSEARCH_PORT,
      scheme: 'http',
      logstash_format: true,
      logstash_prefix: indexPrefix,
      suppress_type_name: true,
      id_key: '_id',
      remove_keys: '_id',
      // It is looked for before each write, so no index is made without it.
      template_name: TEMPLATE_NAME,
      template_file: { value: `${FOLDER}/${TEMPLATE_FILE}` },
      // Left to the buffer: by default the plugin pauses for up to 17 minutes, and then discards the chunk.
      max_retry_putting_template: '1',
      fail_on_putting_template_retry_exceed: false,
      log_os_400_reason: true,
      request_timeout: '600s',
      // Fluentd must start while OpenSearch is down, and keep to the Service when its pods move.
      verify_os_version_at_startup: false,
      default_opensearch_version: OPENSEARCH_MAJOR,
      reload_connections: false,
      reconnect_on_error: true,
      buffer: storeBuffer(key),
    },
  };
}

/** Sends each flow to an index a day. */
export function toOpenSearch(): Pick<LogDestination, 'output' | 'filters' | 'files'> {
  const configMap = kube().KubeConfigMap.manifest({
    metadata: { name: 'opensearch-index-template', namespace: LOGGING_NAMESPACE },
    data: { [TEMPLATE_FILE]: TEMPLATE },
  });
  return {
    output,
    filters: ({ holds }) => (holds === 'json' ? [JSON_FIELDS_AS_TEXT, DOCUMENT_ID] : [DOCUMENT_ID]),
    files: { folder: FOLDER, configMap },
  };
}
