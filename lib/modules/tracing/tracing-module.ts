import type { Construct } from 'constructs';
import { Addon, type AddonRules, checkIngressKeys, resolvePlacement } from '../../addon';
import { checkBucket, useBucket } from '../../components/object-storage/storage';
import { TEMPO_URL, TRACING_NAMESPACE } from '../../components/tempo/chart';
import { checkTempoRetention } from '../../components/tempo/retention';
import { Tempo } from '../../components/tempo/tempo';
import type { TracingConfig, TracingModuleProps } from './props';

/** Tempo, on a MinIO in the cluster or on your own S3. */
export class TracingModule extends Addon {
  static readonly rules: AddonRules<TracingConfig, 'tracing'> = {
    key: 'tracing',
    schema: 'TracingModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 60 },
    check({ type, tempo, minio, overrides }, report) {
      if (type === 'none') return;
      checkIngressKeys(overrides?.ingresses, ['minio'], report.at('overrides', 'ingresses'));
      checkTempoRetention(tempo?.retentionTime, report.at('tempo', 'retentionTime'));
      checkBucket('tempo', tempo, minio, report);
    },
    offers: ({ type }) => (type === 'none' ? {} : { traces: { tempoUrl: TEMPO_URL } }),
  };

  constructor(scope: Construct, id: string, props: TracingModuleProps) {
    super(scope, id);
    this.assemble(TracingModule.rules, props, ({ common }) => {
      const { type, tempo, minio, overrides } = props;
      if (type === 'none') return;
      const bucket = useBucket(this, 'tempo', tempo, {
        name: 'minio-tracing',
        namespace: TRACING_NAMESPACE,
        holds: 'the stored traces',
        config: minio,
        placedLike: [overrides],
        console: { policyKey: 'tracingMinioConsole', override: overrides?.ingresses?.minio },
      });
      const placement = resolvePlacement(tempo?.overrides, overrides, common);
      new Tempo(this, { bucket, placement, retentionTime: tempo?.retentionTime, overrides: tempo });
    });
  }
}
