import type { Construct } from 'constructs';
import {
  type BuiltCluster,
  environmentOf,
  FORMATS,
  type JsonObject,
  type Placement,
  type ReleaseProps,
  type SecretHandle,
  type SecretReference,
  systemNamespaces,
  useSecret,
} from '../../addon';
import { MONITORING_NAMESPACE } from './chart';

/** The chart's alert that always fires. */
const HEARTBEAT = 'Watchdog';

/** Sent to Slack when they are about one of our namespaces. */
export const INFRA_ALERTS = ['TargetDown', 'KubePersistentVolumeFillingUp', 'NginxIngress.+', 'HaproxyIngress.+'];

/** Sent to Slack wherever they come from. */
export const CLUSTER_ALERTS = `NodeNetworkInterfaceFlapping NodeClockSkewDetected NodeFileDescriptorLimit
  NodeFilesystemAlmostOutOfFiles NodeFilesystemAlmostOutOfSpace NodeFilesystemFilesFillingUp NodeFilesystemSpaceFillingUp
  NodeRAIDDegraded NodeRAIDDiskFailure KubeAPIDown KubeNodeNotReady KubeClientCertificateExpiration
  KubeControllerManagerDown KubeSchedulerDown KubeletDown KubeletTooManyPods etcdInsufficientMembers etcdMembersDown
  etcdNoLeader CoreDNSPanic PrometheusRuleFailures AlertmanagerClusterDown AlertmanagerConfigInconsistent
  AlertmanagerFailedReload CertificateExpiration CertificateRenewal`.split(/\s+/);

const SLACK_TEXT =
  '{{ range .Alerts }}{{ .Labels.severity }}: {{ or .Annotations.description .Annotations.summary }}\n{{ end }}';

export interface AlertRoutes {
  readonly installDefaultRules?: boolean;
  readonly deadManSwitchWebhookUrl?: string | SecretReference;
  readonly slackWebhookUrl?: string | SecretReference;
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
  const parts = [deadMan && deadManSwitch(deadMan), slack && slackChannel(slack)].filter((part) => part !== undefined);
  const secrets = [...new Set([deadMan?.name, slack?.name])].filter((name) => name !== undefined);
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
  const routesIn = (cluster: BuiltCluster): JsonObject[] => parts.flatMap((part) => part.routes(cluster));
  return {
    values,
    final: (cluster) => ({ values: { alertmanager: { config: { route: { routes: routesIn(cluster) } } } } }),
  };
}

function useWebhook(
  scope: Construct,
  routes: AlertRoutes,
  field: 'deadManSwitchWebhookUrl' | 'slackWebhookUrl',
  name: string,
): SecretHandle | undefined {
  const source = routes[field];
  if (!source) return undefined;
  const report = environmentOf(scope).report.at('alertmanager', field);
  if (routes.installDefaultRules === false) {
    report.warn('has no effect while installDefaultRules is false', 'remove one of them');
    return undefined;
  }
  const problem = (url: string): string | undefined =>
    FORMATS.url.test(url.trim()) ? undefined : `must be ${FORMATS.url.expected}`;
  const description = `The URL of ${field === 'slackWebhookUrl' ? 'a Slack incoming webhook' : "the dead man's switch"}`;
  const format = { description, parts: { url: { problem } }, keys: { url: 'url' }, renamable: true } as const;
  return useSecret(scope, { namespace: MONITORING_NAMESPACE, name, format, source, report });
}

interface Destination {
  readonly routes: (cluster: BuiltCluster) => readonly JsonObject[];
  readonly receiver: JsonObject;
}

/** Where the operator mounts the Secrets that the Alertmanager lists. */
function urlFile(secret: SecretHandle): string {
  return `/etc/alertmanager/secrets/${secret.name}/${secret.key('url')}`;
}

function deadManSwitch(secret: SecretHandle): Destination {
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
    receiver: { name, webhook_configs: [{ url_file: urlFile(secret), send_resolved: false }] },
  };
}

function slackChannel(secret: SecretHandle): Destination {
  const name = 'slack';
  const anyOf = (label: string, values: readonly string[]): string => `${label}=~"${values.join('|')}"`;
  return {
    routes: (cluster) => [
      {
        receiver: name,
        matchers: [anyOf('alertname', INFRA_ALERTS), anyOf('namespace', systemNamespaces(cluster))],
      },
      { receiver: name, matchers: [anyOf('alertname', CLUSTER_ALERTS)] },
    ],
    receiver: {
      name,
      slack_configs: [
        {
          api_url_file: urlFile(secret),
          send_resolved: true,
          username: '{{ .CommonLabels.k8s_cluster }}',
          text: SLACK_TEXT,
        },
      ],
    },
  };
}
