import { isDnsSubdomain, isVersionRange, type LabelSelector, type Reporter, type StringMap, valueAt } from '../addon';
import { afterFleet } from './advice';
import { ROOT_ONLY } from './merge-options';
import type { BundleOptions } from './option-props';
import type { BundleConfig, RolloutSize, RolloutStrategy } from './props';
import { isRolloutSize } from './rollout';
import { allTargetsOf, customizationsOf, hasTest } from './targeting';

const LABEL_TEXT = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;

/** What is wrong with a bundle whichever cluster it goes to. */
export function checkBundle(config: BundleConfig, report: Reporter): void {
  checkOptions(config, report);
  checkLabels(config.labels, report.at('labels'));
  checkKeys(config.annotations, report.at('annotations'));
  checkRollout(config.rolloutStrategy ?? {}, report.at('rolloutStrategy'));
  if (config.constructs !== undefined && typeof config.constructs !== 'function') {
    report.at('constructs').error('must be a function', 'write (scope) => { new MyConstruct(scope, "id"); }');
  }
  for (const { target, path } of allTargetsOf(config)) {
    const at = report.at(...path);
    if (!hasTest(target))
      at.warn('has no test, so it matches no cluster', afterFleet('clusterSelector: {} matches every cluster'));
    checkSelector(target.clusterSelector, at.at('clusterSelector'));
    checkSelector(target.clusterGroupSelector, at.at('clusterGroupSelector'));
  }
  for (const { target, path } of customizationsOf(config)) {
    checkOptions(target, report.at(...path));
    for (const field of ROOT_ONLY.filter((one) => valueAt(target, ...one) !== undefined)) {
      report.at(...path, ...field).warn('has no effect in a customization', afterFleet('set it for the whole bundle'));
    }
  }
  for (const [index, { name, selector }] of (config.dependsOn ?? []).entries()) {
    const at = report.at('dependsOn', index);
    if (!name && !selector) {
      at.warn(
        'has no name or selector, so it is skipped, as Fleet does up to 0.14',
        afterFleet('indent matchLabels below selector'),
      );
    }
    checkSelector(selector, at.at('selector'));
  }
  for (const [index, { image, tagName }] of (config.imageScans ?? []).entries()) {
    if (!image) report.at('imageScans', index).warn('has no image, so it is skipped');
    else if (!tagName) report.at('imageScans', index, 'tagName').error('is required', 'name the scan');
  }
}

function checkOptions({ helm = {}, namespaceLabels, namespaceAnnotations }: BundleOptions, report: Reporter): void {
  checkLabels(namespaceLabels, report.at('namespaceLabels'));
  checkKeys(namespaceAnnotations, report.at('namespaceAnnotations'));
  if (helm.version && !isVersionRange(helm.version)) {
    report.at('helm', 'version').error('must be a version such as 1.2.3 or a range such as ~1.2');
  }
  for (const field of ['repo', 'chart'] as const) {
    if (!/(https?|oci):\/\/[^/]*@|ssh:\/\/[^/]*:[^/]*@|[?&]sshkey=/.test(helm[field] ?? '')) continue;
    report.at('helm', field).error('holds a login, which would be committed', 'name a Secret with helmSecretName');
  }
  for (const [index, { configMapKeyRef, secretKeyRef }] of (helm.valuesFrom ?? []).entries()) {
    if (configMapKeyRef || secretKeyRef) continue;
    report.at('helm', 'valuesFrom', index).error('needs a configMapKeyRef or a secretKeyRef');
  }
}

function checkSelector({ matchLabels, matchExpressions = [] }: LabelSelector = {}, report: Reporter): void {
  checkLabels(matchLabels, report.at('matchLabels'));
  for (const [index, { key, operator, values = [] }] of matchExpressions.entries()) {
    const at = report.at('matchExpressions', index);
    checkKey(key, at.at('key'));
    for (const [place, value] of values.entries()) checkValue(value, at.at('values', place));
    const takesValues = operator === 'In' || operator === 'NotIn';
    if (takesValues === values.length > 0) continue;
    at.at('values').error(`must ${takesValues ? 'not ' : ''}be empty for ${operator}`);
  }
}

function checkRollout(strategy: RolloutStrategy, report: Reporter): void {
  const check = (size: RolloutSize | undefined, at: Reporter): void => {
    if (size === undefined || isRolloutSize(size)) return;
    at.error('must be a whole number or a share such as "25%"', size === '0' ? 'remove the quotes' : undefined);
  };
  for (const field of ['maxUnavailable', 'maxUnavailablePartitions', 'autoPartitionSize'] as const) {
    check(strategy[field], report.at(field));
  }
  for (const [index, { maxUnavailable }] of (strategy.partitions ?? []).entries()) {
    check(maxUnavailable, report.at('partitions', index, 'maxUnavailable'));
  }
}

/** One label that the API server refuses would stop Flux for the whole cluster. */
function checkLabels(labels: StringMap = {}, report: Reporter): void {
  checkKeys(labels, report);
  for (const [key, value] of Object.entries(labels)) checkValue(value, report.at(key));
}

function checkKeys(map: StringMap = {}, report: Reporter): void {
  for (const key of Object.keys(map)) checkKey(key, report.at(key));
}

function checkKey(key: string, report: Reporter): void {
  const slash = key.indexOf('/');
  if (LABEL_TEXT.test(key.slice(slash + 1)) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)))) return;
  report.error('is not a key that Kubernetes takes', 'write it like team or example.com/team');
}

function checkValue(value: string, report: Reporter): void {
  if (value === '' || LABEL_TEXT.test(value)) return;
  report.error('must be at most 63 letters, digits and inner dashes, dots or underscores');
}
