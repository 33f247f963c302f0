import type { Construct } from 'constructs';
import { environmentOf, type JsonObject, type Reporter, type SecretFormat, useSecret } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import type { LogDestination } from '../logging-operator/logging-operator';
import { changeRecord, oneLine } from '../logging-operator/ruby';
import { lokiFilters, lokiOutput } from './output';
import type { CentralLoki } from './props';

const LOGIN: SecretFormat<'username' | 'password'> = {
  description: 'The login with which Fluentd writes to the central Loki',
  parts: { username: {}, password: {} },
  keys: { username: 'username', password: 'password' },
  renamable: true,
};

const VARIABLES = { username: 'CENTRAL_LOKI_USERNAME', password: 'CENTRAL_LOKI_PASSWORD' };

/**
 * The plugin discards a chunk at any answer but 429 and 5xx, so a wrong password or URL would lose every line. It has no
 * setting for that, and a filter is the one place where the operator lets us run code. Our outputs are those with a `collector`.
 */
const RETRY_WHEN_REFUSED = changeRecord('nil', {
  prepare_value: oneLine(`
    require 'fluent/plugin/out_loki'
    retries = Module.new do
      private def loki_http_request(*)
        answer = super
        raise 'Loki answered ' + answer.code if @extra_labels.key?('collector') && !answer.code.match?(/2..|400|413/)
        answer
      end
    end
    Fluent::Plugin::LokiOutput.prepend(retries)`),
});

export function checkCentralLoki({ url, credentials }: CentralLoki, report: Reporter): void {
  const { protocol, username, password } = new URL(url);
  // Not quoted: a URL may hold a login.
  if (username || password) report.at('url').error('must not hold a login', 'put it in the Secret of credentials');
  else if (!/^https?:\/\/[-\w.:[\]]+(\/[-\w.~%/]*)?$/i.test(url))
    report.at('url').error('must be an http or https address with an optional path, and nothing else');
  else if (protocol === 'http:' && credentials !== 'none')
    report.at('url').warn('is plain HTTP, so the login can be read on its way', 'use https');
}

/** Sends every flow, and the records that Fluentd could not process, to a Loki elsewhere. */
export function centralLoki(scope: Construct, { url, credentials, tenant }: CentralLoki): LogDestination {
  const { cluster, report } = environmentOf(scope);
  const secret =
    credentials === 'none'
      ? undefined
      : useSecret(scope, {
          namespace: LOGGING_NAMESPACE,
          name: 'central-loki',
          format: LOGIN,
          source: credentials,
          report: report.at('loki', 'central', 'credentials'),
        });
  // The operator would paste a Secret into a config where `#` starts a comment, and want a copy in each flow's namespace.
  const read = (variable: string): JsonObject | undefined => secret && { value: `"#{ENV['${variable}'].to_s.chomp}"` };
  const access = {
    // The plugin adds this path itself.
    url: url.replace(/(\/loki\/api\/v1\/push)?\/*$/, ''),
    tenant,
    username: read(VARIABLES.username),
    password: read(VARIABLES.password),
  };
  const labels = cluster === undefined ? undefined : { cluster };
  return {
    output: (flow) => lokiOutput(flow, access, labels),
    // Once is enough, and every cluster has this flow.
    filters: (flow) => (flow.key === 'events' ? [...lokiFilters(flow), RETRY_WHEN_REFUSED] : lokiFilters(flow)),
    errors: lokiOutput({ key: 'errors', lokiLabel: 'errors' }, access, labels),
    env:
      secret &&
      Object.entries(VARIABLES).map(([key, name]) => ({ name, valueFrom: { secretKeyRef: secret.keyRef(key) } })),
  };
}
