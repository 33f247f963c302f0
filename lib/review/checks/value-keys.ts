import { type Diagnostic, formatPath } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, valueAt } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { withValue } from '../../base/with-value';
import { isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import type { LocalChart } from '../chart-files';
import { ChartKeys, type KeyPath, type Suspect } from '../chart-keys';
import type { Helm, RenderRequest } from '../helm';
import { readable, walk } from '../objects';
import { ProgramError } from '../programs';
import { remembering } from '../remember';
import { finding, type RenderedRelease } from '../rendered-cluster';
import type { Renderer } from '../renderer';
import type { Render } from '../stored-render';

const PROBE = 'flotillaprobe';

const keysOfChart = new WeakMap<LocalChart, ChartKeys>();

/** Value keys that the chart's text does not account for, and whose removal and alteration both leave the render as it is. */
export async function checkValueKeys(release: RenderedRelease, { helm, cache }: Renderer): Promise<Diagnostic[]> {
  if (release.outcome.type !== 'rendered') return [];
  const { request } = release.outcome;
  const ignored = await cache.value(['ignored keys', ...(await helm.keyOf(request))], () => ignoredKeys(request, helm));
  return ignored.map(({ path, siblings, belowWholeMap, mentioned }) => {
    // A template may read such a key once other values switch it on.
    const dormant = (belowWholeMap && mentioned) || (release.unseen.length > 0 && mentioned);
    const verdict = dormant ? 'does nothing with this key, given the other values' : 'does not know this key';
    return finding(release.entry, `chart ${release.source.name} ${verdict}: it renders the same without it`, {
      severity: dormant ? 'warning' : 'error',
      field: formatPath(['values', ...path]),
      fix: didYouMean(path.at(-1) ?? '', siblings) ?? "remove it, or look up the key in the chart's values.yaml",
    });
  });
}

async function ignoredKeys(request: RenderRequest, helm: Helm): Promise<Suspect[]> {
  const keys = keysOfChart.get(request.chart) ?? new ChartKeys(request.chart.files);
  keysOfChart.set(request.chart, keys);
  const { values } = request;
  const render = async (changed: JsonValue, attempt = 0): Promise<Lines | undefined> => {
    const result = await helm.template({ ...request, values: changed as JsonObject }, attempt);
    return result instanceof ProgramError ? undefined : linesOf(result);
  };
  const suspects = await outsideCopiedMaps(keys.suspects(values), values, render);
  if (suspects.length === 0) return [];

  const [first = new Map(), second = new Map()] = await Promise.all([render(values), render(values, 1)]);
  const random = new Set(differences(first, second));
  const changesNothing = async (path: KeyPath, value: JsonValue | undefined): Promise<boolean> => {
    const lines = await render(withValue(values, path, value));
    return lines !== undefined && differences(first, lines).every((place) => random.has(place));
  };
  // Testing by removal alone would report a key that is set to the template's own default.
  const verdicts = await Promise.all(
    suspects.map(
      async ({ path }) =>
        (await changesNothing(path, undefined)) && (await changesNothing(path, altered(valueAt(values, ...path)))),
    ),
  );
  return suspects.filter((_, index) => verdicts[index]);
}

/** One render clears most suspects: a made-up key that comes out shows that its map is copied whole. */
async function outsideCopiedMaps(
  suspects: readonly Suspect[],
  values: JsonObject,
  render: (values: JsonValue) => Promise<Lines | undefined>,
): Promise<readonly Suspect[]> {
  const probed = suspects.filter(({ path }) => path.length > 1);
  if (probed.length === 0) return suspects;
  const probeOf = (suspect: Suspect): string => `${PROBE}${suspects.indexOf(suspect)}x`;
  const lines = await render(
    probed.reduce<JsonValue>(
      (root, suspect) =>
        withValue(root, [...suspect.path.slice(0, -1), probeOf(suspect)], valueAt(values, ...suspect.path)),
      values,
    ),
  );
  const text = [...(lines ?? [])]
    .flat()
    .filter((line) => line.includes(PROBE))
    .join('\n');
  return suspects.filter((suspect) => !text.includes(probeOf(suspect)));
}

/** Every line of every value of a render, by its place. Lines, so that a random password hides nothing beside it. */
type Lines = ReadonlyMap<string, string>;

const textOf = remembering((crd: KubernetesObject) => JSON.stringify(crd));

function linesOf({ crds, templates, hooks }: Render): Lines {
  const lines = new Map([['crds', String(crds.length)]]);
  // A CRD is most of the text, and nothing in it is random.
  for (const crd of templates.filter(isCrd)) lines.set(crd.metadata.name, textOf(crd));
  walk([...templates.filter((one) => !isCrd(one)), ...hooks].map(readable), (value, path) => {
    const texts =
      typeof value === 'string' ? value.split('\n') : [value && typeof value === 'object' ? '' : `=${value}`];
    for (const [index, text] of texts.entries()) lines.set(`${path.join('/')}:${index}`, text);
  });
  return lines;
}

function differences(a: Lines, b: Lines): string[] {
  return [...a.keys(), ...b.keys()].filter((place) => a.get(place) !== b.get(place));
}

/** A value of the same shape that differs in every leaf. */
function altered(value: JsonValue | undefined): JsonValue {
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'number') return value + 1;
  if (Array.isArray(value)) return value.length > 0 ? value.map(altered) : ['altered'];
  if (!isJsonObject(value)) return `${value ?? ''}altered`;
  return {
    altered: 'altered',
    ...Object.fromEntries(Object.entries(value).map(([key, item]) => [key, altered(item)])),
  };
}
