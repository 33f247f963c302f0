import { Construct } from 'constructs';
import { HelmRelease } from '../../../imports/helm.toolkit.fluxcd.io';
import { deepMerge, type JsonObject } from '../../base/json';
import { isDnsLabel, isDnsSubdomain } from '../../base/schema/formats';
import { defineAttachment } from '../attachment';
import { ChartState } from '../chart-state';
import { environmentOf } from '../environment';
import { mirrorValues, usePullSecrets } from '../images';
import { type KubernetesObject, objectOf } from '../kubernetes';
import { checkKubernetesVersion } from '../kubernetes-version';
import { Manifest } from '../manifest';
import type { Guarded } from '../model';
import { ensureNamespace } from '../namespaces';
import { checkOwnProps } from '../own-props';
import type { BuiltCluster } from '../registry';
import { refuseCredentials } from '../secrets/public';
import { reportInStockApp } from '../stock-chart';
import { treeAppOf } from '../tree-app';
import { freeId } from '../unit';
import type { ChartFacts, ChartOverride, ChartSource, ReleaseOverrides } from './chart-facts';
import { fluxSourceOf } from './chart-source';
import { UNDO_DRIFT } from './drift';
import { LONGEST_RELEASE_NAME } from './names';
import { chartVersionOf } from './versions';

export interface ReleaseProps<Values extends object = JsonObject> extends ChartFacts {
  /**
   * The name of the HelmRelease.
   * @default - the construct's id
   */
  readonly name?: string;
  /** The namespace of the HelmRelease, its source, Helm's records and the chart's objects. It is created if needed. */
  readonly namespace: string;
  /**
   * `false` for a namespace that something else creates.
   * @default true
   */
  readonly createNamespace?: boolean;
  /**
   * Helm's name for the release, which most charts put into their objects' names. Flux uninstalls a renamed release.
   * @default - `name`
   */
  readonly releaseName?: string;
  readonly chart: ChartSource;
  /** @default - the chart's own */
  readonly values?: Values;
  /**
   * Computes `values` and `spec` fields once every construct is built. The props of the same names win over them.
   * @default - none
   */
  readonly final?: (cluster: BuiltCluster) => { readonly values?: JsonObject; readonly spec?: JsonObject };
  /**
   * The user's chart override and extra values, which win.
   * @default - none
   */
  readonly overrides?: ReleaseOverrides;
  /**
   * Values whose change stops `flotilla diff`: each dotted path, with the consequence of changing it.
   * @default - none
   */
  readonly guarded?: Guarded;
  /**
   * Laid over the HelmRelease's `spec`: `valuesFrom`, `postRenderers`, another `timeout`.
   * @default - none
   */
  readonly spec?: JsonObject;
}

/** @validated */
export interface AnyReleaseProps extends ReleaseProps<JsonObject> {}

const RELEASE = defineAttachment<boolean>('release');

/** A Flux HelmRelease and its source. `ApiObject.of(release)` is the HelmRelease. */
export class Release<Values extends object = JsonObject> extends Construct {
  /** Whether a construct is a release, of this or of another installed copy of the package. */
  static isRelease(construct: object): construct is Release {
    return RELEASE.get(construct) === true;
  }

  /** The name of the HelmRelease. */
  readonly name: string;
  readonly namespace: string;
  /** Helm's name for the release. */
  readonly releaseName: string;

  constructor(scope: Construct, id: string, props: ReleaseProps<Values>) {
    super(scope, freeId(scope, id));
    RELEASE.set(this, true);
    this.name = props.name ?? id;
    this.namespace = props.namespace;
    this.releaseName = props.releaseName ?? this.name;
    // Components pass a user's whole config block as the overrides, and it was validated as that.
    if (checkOwnProps(this, 'AnyReleaseProps', { ...props, overrides: undefined })) this.build(props);
    reportInStockApp(this);
  }

  private build(props: ReleaseProps<Values>): void {
    const { name, namespace, releaseName } = this;
    const { overrides, final } = props;
    const { report } = environmentOf(this);
    if (!isDnsLabel(namespace)) report.error(`"${namespace}" cannot be the name of a namespace`);
    if (!isDnsSubdomain(releaseName) || releaseName.length > LONGEST_RELEASE_NAME) {
      report.error(
        `the release name "${releaseName}" must be a lower-case DNS name of at most ${LONGEST_RELEASE_NAME} characters`,
      );
    }
    if (props.createNamespace !== false) ensureNamespace(this, namespace);
    const chart = this.chooseChart(props, overrides?.chart);

    const { system, allowLiteralSecrets } = environmentOf(this);
    if (system && !allowLiteralSecrets && !ChartState.of(this).isCluster) {
      // A stock chart has no secrets folder to move them to.
      const instead = "name a Secret in the chart's values, use FleetApp, or set allowLiteralSecrets";
      refuseCredentials(
        this,
        deepMerge(props.values as JsonObject | undefined, overrides?.values),
        instead,
        report.at('values'),
      );
    }
    const metadata = { name, namespace };
    const { spec, source } = fluxSourceOf(this, chart, metadata);
    if (source) new Manifest(this, 'Source', source);

    const pullSecret = props.pullSecretValues && usePullSecrets(this, namespace)?.[0];
    const values = deepMerge(
      props.values as JsonObject | undefined,
      mirrorValues(this, props.images ?? [], 'name' in chart ? chart.name : undefined),
      pullSecret && props.pullSecretValues?.(pullSecret.name),
      overrides?.values,
    );
    const release: KubernetesObject = objectOf(HelmRelease, {
      metadata,
      spec: {
        releaseName,
        chart: { spec },
        interval: '10m',
        timeout: '10m',
        // Flux never retries by default, and a Secret that the chart needs may come at any time.
        install: { crds: 'CreateReplace', remediation: { retries: -1 } },
        upgrade: { crds: 'CreateReplace', remediation: { retries: -1 } },
        driftDetection: system && (treeAppOf(this)?.engine.can.undoesDriftByField ?? true) ? UNDO_DRIFT : undefined,
        values: Object.keys(values).length > 0 ? values : undefined,
      },
    });
    const object = deepMerge(release, { spec: props.spec });
    new Manifest(this, 'Resource', object as KubernetesObject, {
      final:
        final &&
        ((cluster) => {
          const computed = final(cluster);
          return { spec: { ...computed.spec, values: computed.values } };
        }),
      guarded:
        props.guarded &&
        Object.fromEntries(Object.entries(props.guarded).map(([path, why]) => [`spec.values.${path}`, why])),
      release: {
        chart: 'gitUrl' in chart ? chart.path : chart.name,
        repository: 'repository' in chart ? chart.repository : 'gitUrl' in chart ? chart.gitUrl : undefined,
        provides: props.provides,
        needs: props.needs,
        templatesCrds: props.templatesCrds,
        renders: props.renders,
        aliases: props.aliases,
        images: props.images,
        nodeSelectorKeys: props.nodeSelectorKeys,
        packedSize: props.packedSize,
      },
    });
  }

  private chooseChart(
    { chart, minKubernetes, advisory }: ReleaseProps<Values>,
    override: ChartOverride = {},
  ): ChartSource {
    if (!('repository' in chart)) return chart;
    const { report } = environmentOf(this);
    const { repository = chart.repository, name = chart.name } = override;
    const version = chartVersionOf(this, name) ?? override.version ?? chart.version;
    if (version === chart.version) {
      if (minKubernetes) checkKubernetesVersion(this, `chart ${name} ${version}`, minKubernetes);
      if (advisory) report.advise(advisory.message, advisory.fix);
    } else if ((override.version || environmentOf(this).system) && majorOf(version) !== majorOf(chart.version)) {
      report.warn(
        `our values for chart ${name} were checked against version ${chart.version}, not ${version}`,
        'run flotilla verify to see whether they still take effect',
      );
    }
    return { ...chart, repository, name, version };
  }
}

/** The first number of a version or a range. */
export function majorOf(version: string | undefined): number | undefined {
  const major = version?.match(/\d+/)?.[0];
  return major === undefined ? undefined : Number(major);
}
