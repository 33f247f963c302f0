import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  environmentOf,
  type JsonObject,
  type Placement,
  type PlacementOverrides,
  requireNamedSecrets,
  resolvePlacement,
} from '../../addon';
import { LOGGING_NAMESPACE } from '../../components/logging-operator/chart';
import { readOutputSpec } from '../../components/logging-operator/custom-outputs';
import { logFlows } from '../../components/logging-operator/flows';
import { type LogDestination, LoggingOperator } from '../../components/logging-operator/logging-operator';
import { useOutputSecrets } from '../../components/logging-operator/output-secrets';
import { bucketOutput } from '../../components/logging-operator/outputs';
import { centralLoki } from '../../components/loki/central';
import { LOKI_URL } from '../../components/loki/chart';
import { LOKI_UNIT, Loki } from '../../components/loki/loki';
import { toLoki } from '../../components/loki/output';
import { type Bucket, bucketEnv } from '../../components/object-storage/bucket';
import { externalBucket } from '../../components/object-storage/external-bucket';
import { Minio } from '../../components/object-storage/minio';
import type { MinioBucket } from '../../components/object-storage/values';
import { OPENSEARCH } from '../../components/opensearch/chart';
import { OpenSearch } from '../../components/opensearch/opensearch';
import { toOpenSearch } from '../../components/opensearch/output';
import { checkLogging } from './checks';
import type { CustomOutputs, LoggingConfig, LoggingModuleProps, LokiConfig, OpenSearchConfig } from './props';

const ERRORS: MinioBucket = { name: 'errors', expiryDays: 7 };

/** KFD had no retention before 1.31.2. A config written for it must not begin to delete from its bucket. */
function keptLogs(distributionVersion = ''): boolean {
  return /^v?1\.(2\d|30|31\.[01])(\D|$)/.test(distributionVersion);
}

/** Collects the logs of pods and nodes, for Loki, OpenSearch or outputs of your own. */
export class LoggingModule extends Addon {
  static readonly rules: AddonRules<LoggingConfig, 'logging'> = {
    key: 'logging',
    schema: 'LoggingModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 50 },
    check: checkLogging,
    offers: ({ type, loki }) => (type === 'loki' && !loki?.central ? { logs: { lokiUrl: LOKI_URL } } : {}),
  };

  constructor(
    scope: Construct,
    id: string,
    private readonly props: LoggingModuleProps,
  ) {
    super(scope, id);
    this.assemble(LoggingModule.rules, props, () => {
      const destination = this.addDestination();
      if (destination)
        new LoggingOperator(this, {
          destination,
          placement: this.place(props.operator),
          agents: props.operator,
          overrides: props.operator,
        });
    });
  }

  private place(block?: { readonly overrides?: PlacementOverrides }): Placement {
    return resolvePlacement(block?.overrides, this.props.overrides, environmentOf(this).common);
  }

  private addDestination(): LogDestination | undefined {
    const { type, loki = {}, opensearch, customOutputs } = this.props;
    if (type === 'loki') return loki.central ? centralLoki(this, loki.central) : this.addLoki(loki);
    if (type === 'opensearch' && opensearch) return this.addOpenSearch(opensearch);
    return type === 'customOutputs' && customOutputs ? this.useCustomOutputs(customOutputs) : undefined;
  }

  private addMinio(holds: string, buckets: readonly MinioBucket[]): Minio {
    const { minio, overrides } = this.props;
    return new Minio(this, {
      name: 'minio-logging',
      namespace: LOGGING_NAMESPACE,
      holds,
      buckets,
      config: minio,
      report: environmentOf(this).report.at('minio'),
      placedLike: [overrides],
      console: { policyKey: 'loggingMinioConsole', override: overrides?.ingresses?.minio },
    });
  }

  private addErrorsMinio(): Bucket {
    return this.addMinio('the records that Fluentd could not process', [ERRORS]).bucket(ERRORS.name);
  }

  private addLoki(loki: LokiConfig): LogDestination {
    const { bucket, errors } = this.lokiBuckets(loki);
    const { retentionTime = keptLogs(environmentOf(this).distributionVersion) ? '0s' : undefined } = loki;
    new Loki(this, { ...loki, retentionTime, bucket, placement: this.place(loki), overrides: loki });
    return {
      ...toLoki({ url: LOKI_URL }),
      errors: bucketOutput(errors),
      env: bucketEnv(errors),
      identity: errors.identity,
      dependsOn: [LOKI_UNIT],
    };
  }

  private lokiBuckets({ backend, externalEndpoint, storeErrors }: LokiConfig): { bucket: Bucket; errors: Bucket } {
    if (backend !== 'externalEndpoint' || !externalEndpoint) {
      const minio = this.addMinio('the stored logs', [{ name: 'loki' }, ERRORS]);
      return { bucket: minio.bucket('loki'), errors: minio.bucket(ERRORS.name) };
    }
    const report = environmentOf(this).report.at('loki', 'externalEndpoint');
    const bucket = externalBucket(this, externalEndpoint, {
      namespace: LOGGING_NAMESPACE,
      secretName: 'loki-s3',
      report,
    });
    if (storeErrors && bucket.cloud !== 'aws') {
      environmentOf(this)
        .report.at('loki', 'storeErrors')
        .error('needs a bucket that speaks S3', 'remove it, and they go to a MinIO');
    }
    return { bucket, errors: storeErrors ? bucket : this.addErrorsMinio() };
  }

  private addOpenSearch(opensearch: OpenSearchConfig): LogDestination {
    const prefixes = [...new Set(logFlows(this).map((flow) => flow.indexPrefix))].sort();
    new OpenSearch(this, {
      ...opensearch,
      placement: this.place(opensearch),
      upkeep: { prefixes, retentionTime: opensearch.retentionTime, placement: this.place(this.props.operator) },
      overrides: opensearch,
      dashboardsOverrides: opensearch.dashboards,
      ingress: this.props.overrides?.ingresses?.opensearchDashboards,
    });
    const errors = this.addErrorsMinio();
    return { ...toOpenSearch(), errors: bucketOutput(errors), env: bucketEnv(errors), dependsOn: [OPENSEARCH] };
  }

  private useCustomOutputs(outputs: CustomOutputs): LogDestination {
    const use = (key: keyof CustomOutputs, namespace: string): JsonObject => {
      const report = environmentOf(this).report.at('customOutputs', key);
      const given = outputs[key];
      if (given === undefined)
        report.error(
          'is required on a cluster with this ingress controller',
          'to discard its logs, write "nullout: {}"',
        );
      const spec = readOutputSpec(given ?? {}, report) ?? {};
      requireNamedSecrets(this, spec, { namespace, description: 'Named by a log output', report });
      return useOutputSecrets(this, spec, { key, namespace, report });
    };
    return { output: (flow) => use(flow.key, flow.namespace), errors: use('errors', LOGGING_NAMESPACE) };
  }
}
