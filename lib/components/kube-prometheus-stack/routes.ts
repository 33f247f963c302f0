import type { Construct } from 'constructs';
import {
  FORMATS,
  type JsonObject,
  type Reporter,
  type SecretHandle,
  type SecretReference,
  useSecret,
} from '../../addon';
import { MONITORING_NAMESPACE } from './chart';
import type { AlertRoute } from './route-props';

const RECEIVERS = ['slack', 'pagerDuty', 'opsgenie', 'email', 'webhook'] as const;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;
/** The operator names a volume after each Secret, within 63 characters. */
const LONGEST_NAME = 39;

const SLACK_TEXT =
  '{{ range .Alerts }}{{ .Labels.severity }}: {{ or .Annotations.description .Annotations.summary .Annotations.message }}\n{{ end }}';

/** A receiver, the routes to it, and the Secrets that it reads. */
export interface Destination {
  readonly routes: (systemNamespaces: readonly string[]) => readonly JsonObject[];
  readonly receiver: JsonObject;
  readonly secrets: readonly string[];
}

export function checkRoutes(routes: Readonly<Record<string, AlertRoute>>, report: Reporter): void {
  for (const [name, route] of Object.entries(routes)) {
    const here = report.at(name);
    if (!DNS_LABEL.test(name) || name.length > LONGEST_NAME) {
      here.error(
        'cannot be part of the name of a Secret',
        `use at most ${LONGEST_NAME} lower-case letters, digits and dashes`,
      );
    }
    if (!RECEIVERS.some((kind) => route[kind])) here.error('has no receiver', `add one of ${RECEIVERS.join(', ')}`);
    for (const field of ['severities', 'namespaces'] as const) {
      if (route[field]?.length === 0) here.at(field).error('is empty, so no alert fits', 'list some, or leave it out');
    }
    route.namespaces?.forEach((namespace, index) => {
      if (!DNS_LABEL.test(namespace)) here.at('namespaces', index).error('is not the name of a namespace');
    });
    const { email } = route;
    if (!email) continue;
    if (!/^\S+:\d+$/.test(email.smarthost)) {
      here.at('email', 'smarthost').error('must be a host and a port', 'write it like smtp.example.com:587');
    }
    for (const field of ['to', 'from'] as const) {
      // Alertmanager reads both as templates.
      if (!email[field].includes('@') || email[field].includes('{{'))
        here.at('email', field).error('must be an email address');
    }
    if (email.password !== undefined && email.username === undefined) {
      here.at('email', 'password').error('has no username', 'add one');
    }
  }
}

export function anyOf(label: string, values: readonly string[]): string {
  return `${label}=~"${values.join('|')}"`;
}

export function slackConfig(urlFile: string): JsonObject {
  return { api_url_file: urlFile, send_resolved: true, username: '{{ .CommonLabels.k8s_cluster }}', text: SLACK_TEXT };
}

/** One value in a Secret of its own. */
export interface Credential {
  readonly name: string;
  readonly key: 'url' | 'key' | 'password';
  readonly description: string;
  readonly source: string | SecretReference | undefined;
  readonly report: Reporter;
}

/** The Secret's name, and the file in which Alertmanager finds the value once it lists that Secret. */
export function useCredential(scope: Construct, credential: Credential): { secret: string; file: string } {
  const { name, key, description, source, report } = credential;
  const problem = (value: string): string | undefined =>
    key !== 'url' || FORMATS.url.test(value.trim()) ? undefined : `must be ${FORMATS.url.expected}`;
  const format = { description, parts: { [key]: { problem } }, keys: { [key]: key }, renamable: true };
  const secret: SecretHandle = useSecret(scope, { namespace: MONITORING_NAMESPACE, name, format, source, report });
  return { secret: secret.name, file: `/etc/alertmanager/secrets/${secret.name}/${secret.key(key)}` };
}

export function destinationOf(scope: Construct, name: string, route: AlertRoute, report: Reporter): Destination {
  const { severities = ['critical', 'warning'], namespaces, slack, pagerDuty, opsgenie, email, webhook } = route;
  const secrets: string[] = [];
  const fileOf = (kind: string, field: string, key: Credential['key'], source: Credential['source']): string => {
    const { secret, file } = useCredential(scope, {
      name: `alerts-${name}-${kind.toLowerCase()}`,
      key,
      description: `The ${field} of ${kind} for the alert route ${name}`,
      source,
      report: report.at(kind, field),
    });
    secrets.push(secret);
    return file;
  };
  const receiver = {
    name: `route-${name}`,
    slack_configs: slack && [slackConfig(fileOf('slack', 'webhookUrl', 'url', slack.webhookUrl))],
    pagerduty_configs: pagerDuty && [
      {
        routing_key_file: fileOf('pagerDuty', 'routingKey', 'key', pagerDuty.routingKey),
        severity: '{{ or .CommonLabels.severity "critical" }}',
      },
    ],
    opsgenie_configs: opsgenie && [
      { api_key_file: fileOf('opsgenie', 'apiKey', 'key', opsgenie.apiKey), api_url: opsgenie.apiUrl },
    ],
    email_configs: email && [
      {
        to: email.to,
        from: email.from,
        smarthost: email.smarthost,
        auth_username: email.username,
        auth_password_file: email.username && fileOf('email', 'password', 'password', email.password),
        send_resolved: true,
      },
    ],
    webhook_configs: webhook && [{ url_file: fileOf('webhook', 'url', 'url', webhook.url) }],
  };
  const matchers = [anyOf('severity', severities), ...(namespaces ? [anyOf('namespace', namespaces)] : [])];
  return {
    receiver,
    secrets,
    routes: () => [
      {
        receiver: receiver.name,
        matchers,
        continue: true,
        // PagerDuty and Opsgenie tell incidents apart by these labels, and clusters may share a key.
        group_by: ['k8s_cluster', 'alertname', 'namespace'],
        group_interval: '5m',
        repeat_interval: '4h',
      },
    ],
  };
}
