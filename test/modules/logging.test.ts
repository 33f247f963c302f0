import { BOTH_CONTROLLERS, DISCARD_ALL, INFRA, INGRESS, onS3, withModules } from '../support/observability';
import { refusal } from '../support/output';

const logging = (config: object, more = {}) => withModules({ logging: { type: 'loki', ...config } }, more);
const custom = (outputs: object, more = {}) =>
  logging({ type: 'customOutputs', customOutputs: { ...DISCARD_ALL, ...outputs } }, more);
const opensearch = (config: object, more = {}) =>
  logging({ type: 'opensearch', opensearch: { type: 'single', ...config } }, more);
const flowsOf = (cluster: ReturnType<typeof logging>): any[] => [...cluster.all('ClusterFlow'), ...cluster.all('Flow')];

describe('flows', () => {
  const cluster = withModules(
    { logging: { type: 'loki' }, tracing: { type: 'tempo' } },
    { services: { ingress: BOTH_CONTROLLERS } },
  );

  /** As the operator's router decides: the first rule that a pod meets selects or excludes it. */
  const flowsTaking = (namespace: string, labels: Record<string, string> = {}) =>
    flowsOf(cluster)
      .filter(({ kind, metadata }) => kind === 'ClusterFlow' || metadata.namespace === namespace)
      .filter(({ spec }) => {
        const meets = ({ namespaces = [namespace], labels: wanted = {} }: any) =>
          namespaces.includes(namespace) && Object.entries(wanted).every(([key, value]) => labels[key] === value);
        return spec.match.find((rule: any) => meets(rule.select ?? rule.exclude))?.select;
      })
      .map(({ metadata }) => metadata.name);
  const named = (name: string) => ({ 'app.kubernetes.io/name': name });

  test.each([
    ['shop', {}, 'kubernetes'],
    ['shop', named('host-tailer'), 'kubernetes'],
    ['default', named('ingress-nginx'), 'kubernetes'],
    ['kube-system', {}, 'infra'],
    ['flux-system', {}, 'infra'],
    ['tracing', {}, 'infra'],
    ['ingress-nginx', named('forecastle'), 'infra'],
    ['ingress-nginx', named('ingress-nginx'), 'ingress-nginx'],
    ['ingress-haproxy', named('kubernetes-ingress'), 'ingress-haproxy'],
  ])('a pod in %s labelled %j is in the flow %s alone', (namespace, labels, flow) => {
    expect(flowsTaking(namespace, labels)).toEqual([flow]);
  });

  test('every tailer has a flow of its own', () => {
    const tailers = [...cluster.all('HostTailer'), ...cluster.all('EventTailer')].map(({ kind, metadata }) => {
      const affix = kind === 'HostTailer' ? 'host-tailer' : 'event-tailer';
      return flowsTaking('logging', { ...named(affix), 'app.kubernetes.io/instance': `${metadata.name}-${affix}` });
    });
    expect(tailers).toEqual([['audit'], ['systemd-common'], ['systemd-etcd'], ['events']]);
  });

  test('every flow names an output that it may use', () => {
    expect(flowsOf(cluster)).toHaveLength(8);
    for (const { kind, metadata, spec } of flowsOf(cluster)) {
      const [name] = spec.globalOutputRefs ?? spec.localOutputRefs;
      expect(cluster.find(kind.replace('Flow', 'Output'), name, metadata.namespace).spec).toHaveProperty('loki.url');
    }
  });

  test('a controller that is not ours has no flow', () => {
    const plain = logging({}, { services: { ingress: INGRESS } });
    expect(flowsOf(plain).filter(({ metadata }) => metadata.name.startsWith('ingress'))).toEqual([]);
  });
});

describe('agents', () => {
  const cluster = logging(
    {},
    { common: { ...INFRA, storageClass: 'fast', registry: 'mirror.example.com', imagePullSecret: 'login' } },
  );
  const { fluentd } = cluster.object('Logging', 'infra').spec;
  const fluentbit = cluster.object('FluentbitAgent', 'infra').spec;
  const events = cluster.object('EventTailer', 'kubernetes').spec;
  const hostTailers: any[] = cluster.all('HostTailer').map(({ spec }) => spec);

  test('Fluentd and the event tailer are placed, and what reads nodes is not confined', () => {
    expect(fluentd).toMatchObject(INFRA);
    expect(events.workloadOverrides).toEqual(INFRA);
    for (const pod of [fluentbit, ...hostTailers.map((spec) => spec.workloadOverrides)]) {
      expect(pod).toMatchObject({ tolerations: [{ operator: 'Exists' }] });
      expect(pod.nodeSelector.pool).toBeUndefined();
    }
  });

  test('every image comes from the mirror, with its tag and the pull Secret', () => {
    const tailerImages = hostTailers
      .flatMap((spec) => spec.fileTailers ?? spec.systemdTailers)
      .map(({ image }) => image);
    for (const image of [fluentd.image, fluentd.configReloaderImage, fluentbit.image, events.image, ...tailerImages]) {
      expect(`${image.repository}:${image.tag}`).toMatch(/^mirror\.example\.com\/.+:\d/);
    }
    for (const holder of [
      fluentd.image,
      fluentbit.image,
      events.image,
      ...hostTailers.map((spec) => spec.workloadOverrides),
    ]) {
      expect(holder.imagePullSecrets).toEqual([{ name: 'login' }]);
    }
  });

  test("Fluentd's claims have the cluster's class", () => {
    expect(fluentd.bufferStorageVolume.pvc.spec.storageClassName).toBe('fast');
  });

  test('they start after the operator and the store', () => {
    expect(cluster.unit('logging-pipeline').dependsOn).toEqual(['logging-operator', 'loki', 'namespaces']);
    expect(cluster.unit('loki').dependsOn).toContain('minio-logging');
  });

  test('a patch on Fluent Bit lands, and its other fields stay', () => {
    const patch = `{apiVersion: logging.banzaicloud.io/v1beta1, kind: FluentbitAgent, metadata: {name: infra},
      spec: {inputTail: {Mem_Buf_Limit: 5MB}}}`;
    const { spec } = logging({}, { customPatches: { patchesStrategicMerge: [patch] } }).object(
      'FluentbitAgent',
      'infra',
    );
    expect(spec.inputTail).toEqual({ Ignore_Older: '86400s', Mem_Buf_Limit: '5MB' });
  });

  test('without monitoring nothing asks for its kinds', () => {
    expect(cluster.treeText).not.toContain('monitoring.coreos.com');
    expect([fluentd.metrics, fluentbit.metrics]).toEqual([undefined, undefined]);
  });
});

describe('Loki', () => {
  const loki = (config: object) => logging({ loki: config }).valuesOf('loki-distributed').loki;
  const periods = (tsdbStartDate?: string) =>
    loki({ tsdbStartDate }).schemaConfig.configs.map(({ from, store }: any) => `${from} ${store}`);

  test('has a BoltDB period only before a date', () => {
    expect(periods()).toEqual(['2020-10-24 tsdb']);
    expect(periods('2024-11-20')).toEqual(['2020-10-24 boltdb-shipper', '2024-11-20 tsdb']);
    expect(periods('2020-10-24')).toEqual(['2020-10-24 tsdb']);
    expect(periods('2019-01-01')).toEqual(['2019-01-01 tsdb']);
  });

  test('takes structured metadata when no date stands in the way, or when told to', () => {
    const allowed = (config: object) => loki(config).limits_config.allow_structured_metadata;
    const tsdbStartDate = '2024-11-20';
    expect([allowed({}), allowed({ tsdbStartDate }), allowed({ tsdbStartDate, structuredMetadata: true })]).toEqual([
      true,
      false,
      true,
    ]);
  });

  test.each([
    [undefined, true],
    ['10d', true],
    ['0s', false],
    ['0', false],
  ])('with a retention of %s, deleting is %s', (retentionTime, deletes) => {
    expect(loki({ retentionTime }).compactor.retention_enabled).toBe(deletes);
  });

  test.each([
    ['v1.30.1', '0s'],
    ['1.31.1', '0s'],
    ['v1.31.2', '720h'],
    ['v1.31.10', '720h'],
    ['v1.35.1', '720h'],
  ])('a config for KFD %s has a retention of %s', (distributionVersion, period) => {
    const { limits_config } = logging({}, { distributionVersion }).valuesOf('loki-distributed').loki;
    expect(limits_config.retention_period).toBe(period);
  });

  test('on external S3 it keeps a MinIO for errors, unless they go to its bucket', () => {
    const errorsGoTo = (config: object) => {
      const cluster = logging({ loki: { ...onS3('logs'), ...config } });
      return [cluster.object('ClusterOutput', 'errors').spec.s3.s3_bucket, cluster.unitNames.includes('minio-logging')];
    };
    expect(errorsGoTo({ storeErrors: true })).toEqual(['logs', false]);
    expect(errorsGoTo({})).toEqual(['errors', true]);
    expect(logging({ loki: { storeErrors: true } }).warned).toEqual([expect.stringContaining('has no effect')]);
  });

  test('Fluentd is not given an ordinary AWS endpoint, which it refuses', () => {
    const output = (endpoint: string) =>
      logging({ loki: { ...onS3('logs', { endpoint }), storeErrors: true } }).object('ClusterOutput', 'errors').spec.s3;
    const ordinary = output('s3.eu-west-1.amazonaws.com');
    expect([ordinary.s3_region, ordinary.s3_endpoint]).toEqual(['eu-west-1', undefined]);
    const privateLink = 'bucket.vpce-1.s3.eu-west-1.vpce.amazonaws.com';
    expect(output(privateLink).s3_endpoint).toBe(`https://${privateLink}`);
  });
});

describe('OpenSearch', () => {
  test.each([
    [undefined, '1907m'],
    [{ limits: { memory: '8Gi' } }, '4096m'],
    [{ limits: { memory: '1Gi' } }, '512m'],
    [{ requests: { memory: '16Gi' } }, '8192m'],
    [{ limits: { memory: '128Gi' } }, '31744m'],
  ])('with resources %j the heap is %s', (resources, heap) => {
    expect(opensearch({ resources }).valuesOf('opensearch').opensearchJavaOpts).toBe(`-Xms${heap} -Xmx${heap}`);
  });

  test('retention covers the indexes of every output', () => {
    const cluster = opensearch({ retentionTime: '7d' }, { services: { ingress: BOTH_CONTROLLERS } });
    const [{ env }] = cluster.object('CronJob', 'opensearch-retention').spec.jobTemplate.spec.template.spec.containers;
    const settings = Object.fromEntries(env.map(({ name, value }: any) => [name, value]));
    const outputs: any[] = [...cluster.all('Output'), ...cluster.all('ClusterOutput')];
    expect(new Set(settings.PREFIXES.split(' '))).toEqual(
      new Set(outputs.flatMap(({ spec }) => spec.opensearch?.logstash_prefix ?? [])),
    );
    expect(settings.RETENTION_HOURS).toBe('168');
  });
});

describe('custom outputs', () => {
  test('text and maps become the whole spec, and there is no store', () => {
    const cluster = custom(
      { audit: 'http:\n  endpoint: https://a.example.com\n', infra: { file: { path: '/tmp/${tag}' } } },
      { services: { ingress: INGRESS } },
    );
    const buffer = { total_limit_size: expect.any(String), overflow_action: 'block' };
    expect(cluster.object('Output', 'audit').spec).toEqual({ http: { endpoint: 'https://a.example.com', buffer } });
    expect(cluster.object('ClusterOutput', 'infra').spec).toEqual({ file: { path: '/tmp/${tag}', buffer } });
    expect(cluster.object('ClusterOutput', 'errors').spec).toEqual({ nullout: {} });
    expect(cluster.unitNames).toEqual(['namespaces', 'logging-operator', 'logging-pipeline']);
  });

  test("a Secret that an output names is required in the output's namespace", () => {
    const ingressNginx = { loki: { password: { valueFrom: { secretKeyRef: { name: 'login', key: 'pw' } } } } };
    const cluster = custom(
      { ingressNginx, ingressHaproxy: 'nullout: {}' },
      { services: { ingress: BOTH_CONTROLLERS } },
    );
    expect(cluster.secretNames).toEqual(['ingress-nginx/login']);
  });

  test("HAProxy's output is required only beside HAProxy", () => {
    expect(refusal(() => custom({}, { services: { ingress: BOTH_CONTROLLERS } }))).toContain(
      'customOutputs.ingressHaproxy: is required',
    );
  });

  test.each([
    ['loki: {url: "hunter2', 'is not valid YAML (text:1)'],
    ['', 'must be one YAML map'],
    ['- nullout', 'must be one YAML map'],
    ['nullout:', 'its nullout must be a map'],
    ['nulout: {}', 'did you mean "nullout"?'],
    ['spec:\n  nullout: {}', 'give only what is under spec'],
    ['nullout: {}\nloki: {}', 'must have exactly one'],
  ])('refuses %j', (audit, message) => {
    const said = refusal(() => custom({ audit }));
    expect(said).toContain('customOutputs.audit');
    expect(said).toContain(message);
    expect(said).not.toContain('hunter2');
  });
});

test.each(['opensearch', 'customOutputs'])('the type %s needs its block', (type) => {
  expect(refusal(() => logging({ type }))).toContain(`logging.${type}: is required when type is ${type}`);
});

test('blocks of other types change nothing, even when they are wrong', () => {
  const cluster = logging({ opensearch: { type: 'triple' }, customOutputs: { ...DISCARD_ALL, audit: '{' } });
  expect(cluster.treeText).toBe(logging({}).treeText);
  expect(
    logging({ type: 'none', loki: { backend: 'externalEndpoint' }, minio: { storageSize: '1Gi' } }).objects,
  ).toEqual([]);
});

test('Cerebro is accepted with a warning', () => {
  const cluster = logging({
    cerebro: { overrides: INFRA },
    overrides: { ingresses: { cerebro: { host: 'c.example.com' } } },
  });
  expect(cluster.warned).toEqual([
    expect.stringMatching(/logging.cerebro: is deprecated/),
    expect.stringMatching(/ingresses.cerebro: is deprecated/),
  ]);
  expect(cluster.treeText).toBe(logging({}).treeText);
});
