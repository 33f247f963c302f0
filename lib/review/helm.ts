import { join } from 'node:path';
import type { JsonObject } from '../base/json';
import { toYaml } from '../base/yaml/writer';
import { BUILT_IN_CAPABILITIES } from '../kernel/built-in-apis';
import type { KubernetesObject } from '../kernel/kubernetes';
import type { LocalChart } from './chart-files';
import type { ContentCache } from './content-cache';
import { parseObjects } from './objects';
import { orRefusal, ProgramError, run } from './programs';

/** Everything that a render depends on. */
export interface RenderRequest {
  readonly chart: LocalChart;
  readonly releaseName: string;
  readonly namespace: string;
  readonly values: JsonObject;
  /** Files of the chart that lie under `values`. */
  readonly valuesFiles: readonly string[];
  /** The custom APIs that the cluster serves by then, as `group/version` and `group/version/Kind`. */
  readonly apiVersions: readonly string[];
  readonly kubernetesVersion?: string;
  readonly skipSchemaValidation?: boolean;
}

/** What a chart renders, by the step at which Helm applies it. */
export interface Render {
  readonly crds: readonly KubernetesObject[];
  readonly templates: readonly KubernetesObject[];
  readonly hooks: readonly KubernetesObject[];
}

/** A document of this size is a CRD or a dashboard, which many renders share and which is slow to parse. */
const LARGE_DOCUMENT = 20_000;

/** With each kind its `group/version`: `helm template` lacks some that every cluster has, such as the APIService's. */
const CAPABILITIES = [...new Set(BUILT_IN_CAPABILITIES.flatMap((api) => [api.slice(0, api.lastIndexOf('/')), api]))];

/** Runs `helm template`, once for each distinct request. */
export class Helm {
  private version: Promise<string> | undefined;

  constructor(private readonly cache: ContentCache) {}

  /** The render, or Helm's refusal. Another `attempt` renders anew, which shows what the chart draws at random. */
  async template(request: RenderRequest, attempt = 0): Promise<Render | ProgramError> {
    const result = await this.cache.value<Render | string>([...(await this.keyOf(request)), attempt], async () => {
      const output = await orRefusal(this.run(request));
      return output instanceof ProgramError ? output.message : this.parse(output);
    });
    return typeof result === 'string' ? new ProgramError(result) : result;
  }

  /** The cache key of anything that is computed from a request alone. */
  async keyOf(request: RenderRequest): Promise<unknown[]> {
    this.version ??= run('helm', ['version', '--short']);
    return [await this.version, CAPABILITIES, { ...request, chart: request.chart.digest }];
  }

  private run(request: RenderRequest): Promise<string> {
    const { chart, kubernetesVersion } = request;
    const args = [
      ...['template', '--include-crds', '--skip-tests', `--namespace=${request.namespace}`],
      ...request.valuesFiles.map((file) => `--values=${join(chart.path, file)}`),
      ...['--values=-', `--api-versions=${[...CAPABILITIES, ...request.apiVersions].join(',')}`],
      ...(kubernetesVersion ? [`--kube-version=${kubernetesVersion}`] : []),
      ...(request.skipSchemaValidation ? ['--skip-schema-validation'] : []),
      ...['--', request.releaseName, chart.path],
    ];
    return run('helm', args, { input: toYaml(request.values) });
  }

  private async parse(output: string): Promise<Render> {
    const render = { crds: [], templates: [], hooks: [] } as Record<keyof Render, KubernetesObject[]>;
    let source = '';
    for (const document of output.split(/^---[ \t]*\r?$/m)) {
      // Helm names a file of crds/ once, however many documents it holds.
      source = /^# Source: (.*)$/m.exec(document)?.[1] ?? source;
      const parse = (): KubernetesObject[] => parseObjects(document, source);
      for (const object of document.length < LARGE_DOCUMENT ? parse() : await this.cache.value([document], parse)) {
        if (/^[^/]+(\/charts\/[^/]+)*\/crds\//.test(source)) render.crds.push(object);
        else if (object.metadata.annotations?.['helm.sh/hook']) render.hooks.push(object);
        else render.templates.push(object);
      }
    }
    return render;
  }
}
