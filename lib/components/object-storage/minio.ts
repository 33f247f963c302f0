import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  CLAIMS_ARE_FIXED,
  environmentOf,
  type IngressOverride,
  type PlacementOverrides,
  parseImage,
  patching,
  profileOf,
  Release,
  type Reporter,
  resolvePlacement,
  type SecretFormat,
  type SecretHandle,
  Unit,
  useSecret,
  WebEndpoint,
} from '../../addon';
import { withDefaultUser } from '../user-credentials';
import { type Bucket, FALLBACK_REGION } from './bucket';
import { bucketScriptPatch } from './bucket-script';
import {
  MINIO_CHART,
  MINIO_CLIENT_IMAGE,
  MINIO_CONSOLE_PORT,
  MINIO_IMAGE,
  MINIO_PORT,
  type MinioMode,
  minioFacts,
  minioTraffic,
} from './chart';
import { addMinioMonitors } from './monitors';
import type { MinioConfig } from './props';
import { DISTRIBUTED_SIZING, MINIO_SIZING } from './sizing';
import { type MinioBucket, minioValues } from './values';

const ROOT_USER: SecretFormat<'username' | 'password'> = {
  description: "MinIO's root account, which its clients use too",
  parts: {
    username: { generate: 'alphanumeric', problem: shorterThan(3) },
    password: { generate: 'alphanumeric', problem: shorterThan(8) },
  },
  keys: { rootUser: 'username', rootPassword: 'password' },
};

function shorterThan(least: number): (value: string) => string | undefined {
  return (value) =>
    value.length < least ? `has fewer than the ${least} characters that MinIO needs to start` : undefined;
}

const LAYOUT_IS_FIXED = 'MinIO cannot lay out its volumes anew, and would not start or would start empty.';

export interface MinioProps {
  /** Of its unit, release and Service. Its Secret is `<name>-root`. */
  readonly name: string;
  readonly namespace: string;
  /** @default 'distributed' */
  readonly mode?: MinioMode;
  readonly buckets: readonly MinioBucket[];
  /** What the buckets hold, such as "the stored logs". */
  readonly holds: string;
  readonly config?: MinioConfig;
  /** At `config`. */
  readonly report: Reporter;
  /** The levels of placement between its own and the cluster's, nearest first. */
  readonly placedLike: readonly (PlacementOverrides | undefined)[];
  /** @default - the console has no Ingress */
  readonly console?: { readonly policyKey: string; readonly override?: IngressOverride };
}

/** A MinIO with its buckets, which exist once its unit is ready. */
export class Minio extends Construct {
  private readonly secret: SecretHandle;

  constructor(
    scope: Construct,
    private readonly props: MinioProps,
  ) {
    super(scope, props.name);
    const {
      name,
      namespace,
      mode = profileOf(this) === 'small' ? 'standalone' : 'distributed',
      buckets,
      config = {},
    } = props;
    addSizing(this, MINIO_SIZING, ...(mode === 'distributed' ? [DISTRIBUTED_SIZING] : []));
    const { common } = environmentOf(this);
    const { rootUser, storageSize = '20Gi', image = MINIO_IMAGE, clientImage = MINIO_CLIENT_IMAGE } = config;
    this.secret = useSecret(this, {
      namespace,
      name: `${name}-root`,
      format: ROOT_USER,
      source: withDefaultUser(rootUser, 'minio'),
      report: props.report.at('rootUser'),
    });
    const images = { server: image, client: clientImage };
    const placement = resolvePlacement(config.overrides, ...props.placedLike, common);
    const claims =
      mode === 'distributed'
        ? CLAIMS_ARE_FIXED
        : 'A claim cannot shrink or change its class, and grows only if its class allows it.';
    new Release(new Unit(this, name, { holdsData: props.holds, claimsStorage: true }), name, {
      ...minioFacts(name, mode, images),
      namespace,
      chart: MINIO_CHART,
      values: minioValues({
        name,
        mode,
        buckets,
        images,
        secretName: this.secret.name,
        storageSize,
        storageClass: common.storageClass,
        placement,
      }),
      overrides: config,
      // Our script knows only our buckets.
      spec: config.values?.buckets === undefined ? patching(bucketScriptPatch(name, buckets)) : undefined,
      guarded: {
        'persistence.size': claims,
        'persistence.storageClass': claims,
        mode: LAYOUT_IS_FIXED,
        replicas: LAYOUT_IS_FIXED,
        drivesPerNode: LAYOUT_IS_FIXED,
      },
    });
    allowTraffic(this, () => minioTraffic(name, namespace));
    addMinioMonitors(this, name, namespace);
    if (!props.console) return;
    new WebEndpoint(this, name, {
      ...props.console,
      namespace,
      service: `${name}-console`,
      port: MINIO_CONSOLE_PORT,
      ingressName: 'minio',
      title: `MinIO (${namespace})`,
      routeOptions: { allow_websockets: true, preserve_host_header: true },
    });
  }

  /** One of its buckets, for a client in the same namespace. */
  bucket(name: string): Bucket {
    return {
      name,
      endpoint: `${this.props.name}.${this.props.namespace}.svc:${MINIO_PORT}`,
      insecure: true,
      region: FALLBACK_REGION,
      cloud: 'aws',
      keys: { accessKeyId: this.secret.keyRef('rootUser'), secretAccessKey: this.secret.keyRef('rootPassword') },
      dependsOn: [this.props.name],
    };
  }
}

/** The rules of a `minio` block that is in use, at which `report` is. */
export function checkMinio(config: MinioConfig = {}, report: Reporter): void {
  for (const field of ['image', 'clientImage'] as const) {
    const image = config[field];
    if (image !== undefined && (/\s/.test(image) || !parseImage(image).tag)) {
      report
        .at(field)
        .error(
          `must be an image with a tag, such as ${field === 'image' ? MINIO_IMAGE : MINIO_CLIENT_IMAGE}, not "${image}"`,
        );
    }
  }
}
