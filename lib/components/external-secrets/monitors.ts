import type { Construct } from 'constructs';
import { type Alert, addMonitors, named, podPanels, rateOf } from '../../addon';
import { EXTERNAL_SECRETS_NAMESPACE as namespace } from './chart';

const notReady = (kind: string): string => `${kind}_status_condition{condition="Ready",status="False"} == 1`;

const ALERTS: readonly Alert[] = [
  {
    name: 'SecretStoreUnusable',
    expr: notReady('clustersecretstore'),
    for: '15m',
    severity: 'warning',
    summary: 'The operator cannot log in to the secret store {{ $labels.name }}.',
  },
  {
    name: 'ExternalSecretNotSynced',
    expr: notReady('externalsecret'),
    for: '30m',
    severity: 'warning',
    summary: 'ExternalSecret {{ $labels.exported_namespace }}/{{ $labels.name }} has not been synced for half an hour.',
  },
];

export function addExternalSecretsMonitors(scope: Construct): void {
  const name = 'external-secrets';
  addMonitors(scope, name, {
    namespace,
    scrapes: [{ name, of: 'pods', labels: named(name), port: 'metrics' }],
    alerts: ALERTS,
    dashboard: {
      title: 'External Secrets',
      panels: [
        { title: 'Syncs a second', expr: rateOf('externalsecret_sync_calls_total', 'exported_namespace') },
        { title: 'Failed syncs a second', expr: rateOf('externalsecret_sync_calls_error', 'exported_namespace, name') },
        ...podPanels(namespace, '.+'),
      ],
    },
  });
}
