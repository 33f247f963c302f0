import { ConfigError } from '../base/diagnostics';
import type { StringMap } from './kubernetes';

export type LabelRequirement = {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  /** For `In` and `NotIn`. */
  readonly values?: readonly string[];
};

/** A Kubernetes label selector. All of its parts must hold, so an empty one matches everything. */
export type LabelSelector = {
  readonly matchLabels?: StringMap;
  readonly matchExpressions?: readonly LabelRequirement[];
};

export function selects({ matchLabels = {}, matchExpressions = [] }: LabelSelector, labels: StringMap): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every((requirement) => holds(requirement, labels))
  );
}

function holds({ key, operator, values = [] }: LabelRequirement, labels: StringMap): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  const found = value !== undefined && (operator === 'Exists' || operator === 'DoesNotExist' || values.includes(value));
  return found === (operator === 'In' || operator === 'Exists');
}

const TERM = /^\s*(?:!\s*([\w./-]+)|([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([\w.,\s-]*)\))?)\s*$/;

/** Reads a selector as kubectl's `--selector` takes it. Throws a `ConfigError` if it is none. */
export function parseSelector(text: string): LabelSelector {
  const matchExpressions = text.split(/,(?![^(]*\))/).map((term): LabelRequirement => {
    const match = TERM.exec(term);
    if (!match) {
      const fix = 'write it as env=prod, env!=dev, "env in (a,b)", gpu or !gpu, with commas between';
      throw new ConfigError([{ severity: 'error', message: `${JSON.stringify(text)} is not a label selector`, fix }]);
    }
    const [, absent, key = '', sign, value, word, list] = match;
    if (absent) return { key: absent, operator: 'DoesNotExist' };
    if (!sign && !word) return { key, operator: 'Exists' };
    const values = (value ?? list ?? '').split(',').map((one) => one.trim());
    return { key, operator: sign === '!=' || word === 'notin' ? 'NotIn' : 'In', values };
  });
  return { matchExpressions };
}
