import type { Reporter } from '../../base/diagnostics';
import { deepMerge, isJsonObject, type JsonObject, mapAt, stringAt, valueAt } from '../../base/json';
import { nest } from '../../kernel/images';
import { KFD_REGISTRY } from '../../patches/kfd-registry';

type Convention = (props: JsonObject, report: Reporter) => JsonObject;

/** Props that mean to us what the file's fields mean to furyctl. */
export function withKfdConventions(props: JsonObject, report: Reporter): JsonObject {
  const conventions: Convention[] = [modulesOnByDefault, kyvernoAction, veleroRetention, vendorMirror];
  return conventions.reduce((result, convention) => convention(result, report), props);
}

function modulesOnByDefault(props: JsonObject): JsonObject {
  return deepMerge({ modules: { monitoring: { type: 'prometheus' }, tracing: { type: 'tempo' } } }, props);
}

function kyvernoAction(props: JsonObject, report: Reporter): JsonObject {
  const path = ['modules', 'policy', 'kyverno', 'validationFailureAction'];
  const written = stringAt(props, ...path);
  const action = ['Audit', 'Enforce'].find((one) => one.toLowerCase() === written);
  if (!action) return props;
  report.at(...path).warn('is an older spelling', `write ${action}`);
  return deepMerge(props, nest(path.join('.'), action));
}

function veleroRetention(props: JsonObject, report: Reporter): JsonObject {
  const { retentionTime: ttl, ...velero } = mapAt(props, 'modules', 'dr', 'velero');
  if (ttl === undefined) return props;
  report
    .at('modules', 'dr', 'velero', 'retentionTime')
    .warn('is an older field', 'set ttl under schedules.definitions.manifests and schedules.definitions.full');
  const moved = deepMerge({ schedules: { definitions: { manifests: { ttl }, full: { ttl } } } }, velero);
  return { ...props, modules: { ...mapAt(props, 'modules'), dr: { ...mapAt(props, 'modules', 'dr'), velero: moved } } };
}

function vendorMirror(props: JsonObject, report: Reporter): JsonObject {
  const registry = valueAt(props, 'common', 'registry');
  if (typeof registry !== 'string' || !isJsonObject(props.common)) return props;
  if (registry !== '' && registry.replace(/\/$/, '') !== KFD_REGISTRY) {
    report.advise(
      `a copy of ${KFD_REGISTRY} cannot serve as common.registry: the public charts use other paths and tags`,
      'fill the mirror with the images that "flotilla images" lists',
    );
    return props;
  }
  if (registry !== '') {
    const message = "is KFD's own registry, which lacks the public charts' images, so they come from their makers";
    report.at('common', 'registry').warn(message, 'remove it');
  }
  return { ...props, common: { ...props.common, registry: undefined } };
}
