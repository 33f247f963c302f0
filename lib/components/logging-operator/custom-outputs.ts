import { didYouMean, isError, isJsonObject, type JsonObject, parseYaml, type Reporter } from '../../addon';

/** The keys of an Output's spec that name where logs go. */
export const OUTPUT_PLUGINS =
  `awsElasticsearch azurestorage cloudwatch datadog elasticsearch file forward gcs gelf http kafka
  kinesisFirehose kinesisStream lmLogs logdna logz loki mattermost newrelic nullout opensearch oss rabbitmq redis relabel s3
  splunkHec sqs syslog vmwareLogInsight vmwareLogIntelligence`.split(/\s+/);

/** A user's output spec as a map, or `undefined` after reporting why it is none. */
export function readOutputSpec(spec: string | JsonObject, report: Reporter): JsonObject | undefined {
  if (typeof spec !== 'string') return spec;
  const inText = report.into((problem) => {
    if (isError(problem)) report.error(`is not valid YAML (${problem.source}): ${problem.message}`, problem.fix);
  });
  const documents = parseYaml(spec, 'text', inText);
  if (!documents) return undefined;
  const value = documents[0]?.value;
  if (documents.length === 1 && isJsonObject(value)) return value;
  report.error('must be one YAML map, the spec of an Output', 'to discard these logs, write "nullout: {}"');
  return undefined;
}

export function checkOutputSpec(given: string | JsonObject, report: Reporter): void {
  const spec = readOutputSpec(given, report);
  if (!spec) return;
  const keys = Object.keys(spec).filter((key) => spec[key] !== undefined && key !== 'loggingRef');
  const plugins = keys.filter((key) => OUTPUT_PLUGINS.includes(key));
  if (plugins.length !== 1) {
    const fix = keys.includes('spec') ? 'give only what is under spec' : didYouMean(keys[0] ?? '', OUTPUT_PLUGINS);
    report.error(
      `must have exactly one of the operator's outputs, such as loki, s3 or nullout, and has ${keys.join(', ') || 'none'}`,
      plugins.length === 0 ? fix : undefined,
    );
  }
  for (const plugin of plugins.filter((one) => !isJsonObject(spec[one]))) {
    report.error(`its ${plugin} must be a map`, `write "${plugin}: {}" if it takes no settings`);
  }
}
