import type { Construct } from 'constructs';
import {
  type KubernetesObject,
  kube,
  named,
  type Placement,
  type StringMap,
  useImage,
  usePullSecrets,
} from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { DASHBOARDS_URL, INDEX_PATTERNS_JOB, OPENSEARCH_IMAGE, OPENSEARCH_URL, RETENTION_JOB } from './chart';
import { TEMPLATE, TEMPLATE_NAME } from './index-template';

const PREAMBLE = `set -euo pipefail
call() { curl --silent --show-error --max-time 60 --header 'Content-Type: application/json' "$@"; }
`;

/**
 * Deletes the daily indexes of our flows, and no other, once their whole day is older than the retention. It also lets
 * replicas follow the number of nodes, without which a single node is never healthy, and keeps the index template
 * current, which Fluentd installs only where there is none.
 */
const RETENTION = `${PREAMBLE}oldest=$(date -u -d "@$(($(date +%s) - RETENTION_HOURS * 3600))" +%Y%m%d)
for prefix in $PREFIXES; do
  indexes=$(call --fail "$OPENSEARCH/_cat/indices/$prefix-*?h=index")
  for index in $indexes; do
    [[ $index =~ ^$prefix-([0-9]{4})\\.([0-9]{2})\\.([0-9]{2})$ ]] || continue
    if [[ \${BASH_REMATCH[1]}\${BASH_REMATCH[2]}\${BASH_REMATCH[3]} < $oldest ]]; then
      echo "Deleting $index"
      call --fail --request DELETE "$OPENSEARCH/$index"
    fi
  done
  call --fail --request PUT "$OPENSEARCH/$prefix-*/_settings?allow_no_indices=true" --data '{"auto_expand_replicas":"0-1"}'
done
call --fail --request PUT "$OPENSEARCH/_template/${TEMPLATE_NAME}" --data "$TEMPLATE"
`;

/** A pattern that exists answers 409, and is left as its users have made it. */
const INDEX_PATTERNS = `${PREAMBLE}for prefix in $PREFIXES; do
  status=$(call --output /dev/null --write-out '%{http_code}' --header 'osd-xsrf: true' \\
    "$DASHBOARDS/api/saved_objects/index-pattern/$prefix" \\
    --data '{"attributes":{"title":"'"$prefix"'-*","timeFieldName":"@timestamp"}}')
  echo "$prefix: $status"
  [[ $status == 200 || $status == 409 ]]
done
`;

export interface UpkeepOptions {
  readonly prefixes: readonly string[];
  /** Whole days or hours. */
  readonly retentionTime?: string;
  readonly placement: Placement;
}

/** The hourly jobs that delete old indexes and make Dashboards' index patterns. */
export function upkeepJobs(
  scope: Construct,
  { prefixes, retentionTime = '30d', placement }: UpkeepOptions,
  hasDashboards: boolean,
): KubernetesObject[] {
  const { KubeCronJob, Quantity } = kube();
  const hours = Number.parseInt(retentionTime, 10) * (retentionTime.endsWith('d') ? 24 : 1);
  const job = (name: string, script: string, env: StringMap): KubernetesObject =>
    KubeCronJob.manifest({
      metadata: { name, namespace: LOGGING_NAMESPACE },
      spec: {
        schedule: '0 * * * *',
        concurrencyPolicy: 'Forbid',
        jobTemplate: {
          spec: {
            backoffLimit: 2,
            // A job that hangs would hold back all the later ones.
            activeDeadlineSeconds: 1800,
            template: {
              metadata: { labels: named(name) },
              spec: {
                nodeSelector: placement.nodeSelector,
                tolerations: placement.tolerations?.slice(),
                restartPolicy: 'Never',
                automountServiceAccountToken: false,
                imagePullSecrets: usePullSecrets(scope, LOGGING_NAMESPACE),
                securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: 'RuntimeDefault' } },
                containers: [
                  {
                    name: 'upkeep',
                    // It has bash and curl, and spares a mirror one more image.
                    image: useImage(scope, OPENSEARCH_IMAGE).reference,
                    command: ['bash', '-c', script],
                    env: Object.entries({ PREFIXES: prefixes.join(' '), ...env }).map(([key, value]) => ({
                      name: key,
                      value,
                    })),
                    resources: { requests: { cpu: Quantity.fromString('10m'), memory: Quantity.fromString('32Mi') } },
                    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
                  },
                ],
              },
            },
          },
        },
      },
    });
  return [
    job(RETENTION_JOB, RETENTION, { OPENSEARCH: OPENSEARCH_URL, RETENTION_HOURS: String(hours), TEMPLATE }),
    ...(hasDashboards ? [job(INDEX_PATTERNS_JOB, INDEX_PATTERNS, { DASHBOARDS: DASHBOARDS_URL })] : []),
  ];
}
