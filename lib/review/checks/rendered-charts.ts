import type { Diagnostic } from '../../base/diagnostics';
import { ownerIn } from '../../engines/cluster-tree';
import type { RenderedCharts } from '../../engines/engine';
import { engineOf } from '../../engines/engines';
import { apiOf, type KubernetesObject } from '../../kernel/kubernetes';
import { fieldChanges, joinPath } from '../diff/values';
import type { RenderRequest } from '../helm';
import { ProgramError } from '../programs';
import { finding, type Installed, type RenderedCluster } from '../rendered-cluster';
import type { Renderer } from '../renderer';
import type { Render } from '../stored-render';

/** What goes wrong only under an engine that renders a chart and applies the result, with no Helm release. */
export async function checkRenderedCharts(
  { tree, releases }: RenderedCluster,
  renderer: Renderer,
): Promise<Diagnostic[]> {
  const { title, renderedCharts: engine } = engineOf(tree.inventory.delivery);
  if (!engine) return [];
  const findings = releases.map(async (release) => {
    const { entry, outcome, objects } = release;
    const owner = ownerIn(tree, entry.object);
    if (outcome.type !== 'rendered' || !owner) return [];
    const refused = engine
      .objections(objects.map(({ object }) => object))
      .map(({ object, message, ...rest }) => finding({ ...entry, release, object }, message, rest));
    const drawn = await drawnFields(outcome.request, objects, engine, renderer);
    const rewritten = drawn.filter(({ holder, path }) => !engine.isWrittenOnce(owner, holder.object, path));
    return [
      ...refused,
      ...rewritten.map(({ holder, path }) =>
        finding(holder, `the chart draws this at random, and ${title} would write a new one after each render`, {
          field: joinPath(path),
          fix: "give it as a value or through an existing Secret, or list it in the release's driftDetection.ignore",
        }),
      ),
    ];
  });
  return (await Promise.all(findings)).flat();
}

/** The fields that differ between two renders, and that no patch has changed since. */
async function drawnFields(
  request: RenderRequest,
  objects: readonly Installed[],
  engine: RenderedCharts,
  { helm }: Renderer,
): Promise<{ holder: Installed; path: readonly string[] }[]> {
  const [first, stable] = [await helm.template(request), await helm.stableTemplate(request)];
  if (first instanceof ProgramError || stable instanceof ProgramError) return [];
  const all = ({ crds, templates, hooks }: Render): KubernetesObject[] => [...crds, ...templates, ...hooks];
  const others = all(stable);
  return all(first).flatMap((rendered, index) => {
    const holder = objects.find(
      ({ object }) => apiOf(object) === apiOf(rendered) && object.metadata.name === rendered.metadata.name,
    );
    const drawn = holder && !engine.isHook(rendered) ? fieldChanges(rendered, others[index]) : [];
    if (!holder || drawn.length === 0) return [];
    const patched = fieldChanges(rendered, holder.object).map(({ path }) => joinPath(path));
    return drawn.filter(({ path }) => !patched.includes(joinPath(path))).map(({ path }) => ({ holder, path }));
  });
}
