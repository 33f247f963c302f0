import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { JsonObject } from '../base/json';
import { stringsIn } from '../base/json';
import { toYaml } from '../base/yaml/writer';
import { builtInApis, chartFor } from './capabilities';
import type { LocalChart } from './chart-files';
import { type ContentCache, digest } from './content-cache';
import { orRefusal, ProgramError, run } from './programs';
import { withoutRandomData } from './random-data';
import { type Render, renderOf, type StoredRender, storeRender } from './stored-render';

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

/** The template functions whose result differs from one render to the next. */
const DRAWS = /\b(rand[A-Z]\w+|gen[A-Z]\w+|uuidv4|htpasswd|bcrypt|encryptAES|shuffle)\b/;
const READS_CLOCK = /\{\{[^}]*\b(now|ago)\b/;
/** They are 26 hours apart, so that two attempts differ in their date as well. */
const TIME_ZONES = ['Etc/GMT+12', 'Etc/GMT-14'];

/** Runs `helm template`, once for each distinct request. */
export class Helm {
  private readonly served = new Map<string | undefined, string>();
  private version: Promise<string> | undefined;

  constructor(private readonly cache: ContentCache) {}

  /** The render, or Helm's error. A different `attempt` renders again, which reveals the chart's random values. */
  async template(request: RenderRequest, attempt = 0): Promise<Render | ProgramError> {
    const result = await this.cache.value<StoredRender | string>(
      [...(await this.keyOf(request)), attempt],
      async () => {
        const output = await orRefusal(this.run(request, attempt));
        return output instanceof ProgramError ? output.message : storeRender(output, this.cache);
      },
    );
    return typeof result === 'string' ? new ProgramError(result) : renderOf(result, this.cache);
  }

  /** As `template`, with a fixed word in place of whatever the chart draws at random or reads from the clock. */
  async stableTemplate(request: RenderRequest): Promise<Render | ProgramError> {
    const first = await this.template(request);
    if (first instanceof ProgramError || !(uses(request, DRAWS) || uses(request, READS_CLOCK))) return first;
    const second = await this.template(request, 1);
    return second instanceof ProgramError ? second : withoutRandomData(first, second);
  }

  /** The cache key of anything that is computed from a request alone. */
  async keyOf(request: RenderRequest): Promise<unknown[]> {
    this.version ??= run('helm', ['version', '--short']);
    return [await this.version, this.servedBy(request.kubernetesVersion), { ...request, chart: request.chart.digest }];
  }

  private servedBy(version: string | undefined): string {
    const served = this.served.get(version) ?? digest(builtInApis(version).join());
    this.served.set(version, served);
    return served;
  }

  private async run(request: RenderRequest, attempt: number): Promise<string> {
    if (attempt > 0 && uses(request, READS_CLOCK)) await setTimeout(1000);
    const { chart, kubernetesVersion } = request;
    const served = builtInApis(kubernetesVersion);
    const path = await chartFor(chart, served, this.cache);
    const args = [
      ...['template', '--include-crds', '--skip-tests', `--namespace=${request.namespace}`],
      ...request.valuesFiles.map((file) => `--values=${join(path, file)}`),
      ...['--values=-', `--api-versions=${[...served, ...request.apiVersions].join(',')}`],
      ...(kubernetesVersion ? [`--kube-version=${kubernetesVersion}`] : []),
      ...(request.skipSchemaValidation ? ['--skip-schema-validation'] : []),
      ...['--', request.releaseName, path],
    ];
    return run('helm', args, { input: toYaml(request.values), env: { TZ: TIME_ZONES[attempt] ?? 'UTC' } });
  }
}

/** Charts run values as templates too. */
function uses({ chart, values }: RenderRequest, functions: RegExp): boolean {
  return functions.test(chart.templates) || stringsIn(values).some((text) => functions.test(text));
}
