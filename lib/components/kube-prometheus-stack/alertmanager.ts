import type { Construct } from 'constructs';
import {
  type BuiltCluster,
  byKey,
  environmentOf,
  type JsonObject,
  type Placement,
  type ReleaseProps,
  type SecretReference,
  systemNamespaces,
} from '../../addon';
import { MONITORING_NAMESPACE } from './chart';
import type { AlertRoute } from './route-props';
import { anyOf, type Destination, destinationOf, slackConfig, useCredential } from './routes';

/** The chart's alert that always fires. */
const HEARTBEAT = 'Watchdog';

/** Sent to Slack whichever namespace they are about: certificates, Flux's objects, nodes, and probes. */
export const CLUSTER_ALERTS = ['Certificate.+', 'Flux.+', 'KubeNode.+', 'ProbeFailing'];

export interface AlertRoutes {
  readonly installDefaultRules?: boolean;
  readonly deadManSwitchWebhookUrl?: string | SecretReference;
  readonly slackWebhookUrl?: string | SecretReference;
  readonly routes?: Readonly<Record<string, AlertRoute>>;
}

/** The routes name the cluster's system namespaces, so they are computed last. */
export type AlertmanagerValues = Pick<ReleaseProps, 'values' | 'final'>;

export function alertmanagerValues(
  scope: Construct,
  routes: AlertRoutes,
  placement: Placement,
  externalUrl: string | undefined,
): AlertmanagerValues {
  const deadMan = useWebhook(scope, routes, 'deadManSwitchWebhookUrl', 'healthchecks-webhook');
  const slack = useWebhook(scope, routes, 'slackWebhookUrl', 'slack-webhook');
  const report = environmentOf(scope).report.at('alertmanager', 'routes');
  const typed = Object.entries(routes.routes ?? {})
    .sort(byKey)
    .map(([name, route]) => destinationOf(scope, name, route, report.at(name)));
  // The default routes come last, since they end an alert's way.
  const parts = [...typed, ...(deadMan ? [deadManSwitch(deadMan)] : []), ...(slack ? [slackChannel(slack)] : [])];
  const secrets = [...new Set(parts.flatMap((part) => part.secrets))];
  const values = {
    alertmanager: {
      config: {
        route: {
          group_by: ['alertname'],
          group_wait: '30s',
          group_interval: '1s',
          repeat_interval: '1h',
          receiver: 'null',
        },
        receivers: [{ name: 'null' }, ...parts.map((part) => part.receiver)],
      },
      alertmanagerSpec: {
        ...placement,
        externalUrl,
        secrets: secrets.length > 0 ? secrets : undefined,
        // Only those who may write here can route the whole cluster's alerts.
        alertmanagerConfigNamespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': MONITORING_NAMESPACE } },
        alertmanagerConfigMatcherStrategy: { type: 'None' },
      },
    },
  };
  const routesIn = (cluster: BuiltCluster): JsonObject[] =>
    parts.flatMap((part) => part.routes(systemNamespaces(cluster)));
  return {
    values,
    final: (cluster) => ({ values: { alertmanager: { config: { route: { routes: routesIn(cluster) } } } } }),
  };
}

type Webhook = ReturnType<typeof useCredential>;

function useWebhook(
  scope: Construct,
  routes: AlertRoutes,
  field: 'deadManSwitchWebhookUrl' | 'slackWebhookUrl',
  name: string,
): Webhook | undefined {
  const source = routes[field];
  if (!source) return undefined;
  const report = environmentOf(scope).report.at('alertmanager', field);
  if (routes.installDefaultRules === false) {
    report.warn('has no effect while installDefaultRules is false', 'remove one of them');
    return undefined;
  }
  const description = `The URL of ${field === 'slackWebhookUrl' ? 'a Slack incoming webhook' : "the dead man's switch"}`;
  return useCredential(scope, { name, key: 'url', description, source, report });
}

function deadManSwitch({ secret, file }: Webhook): Destination {
  const name = 'deadmanswitch';
  return {
    routes: () => [
      {
        receiver: name,
        matchers: [`alertname="${HEARTBEAT}"`],
        group_wait: '1m',
        group_interval: '1m',
        repeat_interval: '30s',
      },
    ],
    receiver: { name, webhook_configs: [{ url_file: file, send_resolved: false }] },
    secrets: [secret],
  };
}

function slackChannel({ secret, file }: Webhook): Destination {
  const name = 'slack';
  const route = (matcher: string): JsonObject => ({
    receiver: name,
    matchers: [anyOf('severity', ['critical', 'warning']), matcher],
  });
  return {
    // The empty name fits the alerts on the whole cluster. The API server's are about the namespace of its Service.
    routes: (namespaces) => [
      route(anyOf('namespace', [...namespaces, ''])),
      route(anyOf('alertname', CLUSTER_ALERTS)),
      route('job="apiserver"'),
    ],
    receiver: { name, slack_configs: [slackConfig(file)] },
    secrets: [secret],
  };
}
