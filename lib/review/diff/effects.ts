import type { Departure } from '../../engines/departure';
import { identityOf } from '../../kernel/kubernetes';
import type { CauseOf } from './causes';
import { departureChange, describeChange, nameField } from './changes';
import { type Change, causeKey } from './model';
import type { ObjectChange } from './objects';
import { nameOf, type RenderedPair } from './release-renders';
import { counted } from './show';
import { type FieldChange, fieldChanges, joinPath } from './values';

/** A new chart version changes these on every object. */
const VERSION_LABELS = /^metadata\.labels\.(helm\.sh\/chart|chart|app\.kubernetes\.io\/version)$/;

/** The objects that come or change in a release that both trees have. */
export function renderedChanges({ before, after, old, fresh }: RenderedPair): ObjectChange[] {
  if (!before || !after) return [];
  return [...fresh].flatMap(([identity, { object }]): ObjectChange[] => {
    const was = old.get(identity)?.object;
    const fields = was ? fieldChanges(was, object) : [];
    return was && fields.length === 0 ? [] : [{ unit: after.unit, before: was, object, fields }];
  });
}

/** The lines for what a release's change does to its objects. Each names the line of its cause among `lines`. */
export function effectsOf(
  pair: RenderedPair,
  objects: readonly ObjectChange[],
  departures: readonly Departure[],
  causeOf: CauseOf,
  lines: readonly Change[],
): Change[] {
  const release = pair.after ?? pair.before;
  if (!release) return [];
  const { subject } = nameField(release.object, { path: [] });
  const own = lines.filter(
    (line) => [subject, `${subject} on ${release.member}`].includes(line.subject) && line.unit === release.unit,
  );
  // A local chart's file, or a ConfigMap of values, has no line of the release's own.
  const fallback: Change = { action: 'changed', subject: `release ${nameOf(release)}`, unit: release.unit };
  const other = own.find(({ field }) => field?.startsWith('spec.chart.')) ?? own.at(-1) ?? fallback;
  const keyOf = (cause: FieldChange | undefined): string => causeKey(cause ? nameField(release.object, cause) : other);
  const isLabel = ({ path }: FieldChange): boolean => VERSION_LABELS.test(joinPath(path));
  const changes = objects.flatMap((change) => {
    const identity = identityOf(change.object);
    const fields = change.fields.filter((field) => !isLabel(field));
    const causes = change.before ? fields.map((field) => causeOf(identity, field)) : [causeOf(identity)];
    return [...new Set(causes)].flatMap((cause) =>
      describeChange({ ...change, fields: fields.filter((_, index) => causes[index] === cause) }).map((line) => ({
        ...line,
        causedBy: keyOf(cause),
      })),
    );
  });
  const relabelled = objects.filter(({ fields }) => fields.some(isLabel)).length;
  const labels: Change = {
    action: 'changed',
    subject: `the version labels of ${counted(relabelled, 'object')}`,
    unit: release.unit,
    causedBy: keyOf(undefined),
  };
  const effects = [
    ...departures
      // The objects of an uninstalled release are not listed one by one.
      .filter(({ fate, movesTo }) => pair.after || fate === 'left' || movesTo !== undefined)
      .map((one) => ({ ...departureChange(one), causedBy: keyOf(causeOf(identityOf(one.object))) })),
    ...changes.toSorted((a, b) => Number(b.restarts ?? false) - Number(a.restarts ?? false)),
    ...(relabelled > 0 ? [labels] : []),
  ];
  return other === fallback && effects.some(({ causedBy }) => causedBy === causeKey(other))
    ? [other, ...effects]
    : effects;
}
