import { displayPath, type Reporter, readText, toExpression } from '../addon';
import { afterFleet } from './advice';

export type IgnoreRule = (name: string, isFolder: boolean) => boolean;

/** The rules of a `.fleetignore`. Unlike git's, each is a glob for the last part of a path alone. */
export function readIgnoreRules(file: string, report: Reporter): IgnoreRule[] {
  return (readText(file, report) ?? '').split(/\r?\n/).flatMap((text, index) => {
    const line = text.replace(/(?<![\\ \t])[ \t]+$/, '');
    if (line === '' || line.startsWith('#')) return [];
    const pattern = line.replace(/\/\*$/, '');
    if (pattern.includes('/') || pattern.startsWith('!')) {
      const last = pattern.replace(/\/\**$/, '').replace(/^.*\//, '');
      report.forward({
        severity: 'warning',
        source: `${displayPath(file)}:${index + 1}`,
        message: `"${line}" has no effect: a pattern is matched against the last part of a path, and none negates`,
        fix: pattern.startsWith('!') ? 'remove it' : afterFleet(`write "${last}${/\/\**$/.test(pattern) ? '/*' : ''}"`),
      });
      return [];
    }
    const isMatch = globMatcher(pattern);
    if (isMatch) return [(name: string, isFolder: boolean) => (isFolder || pattern === line) && isMatch(name)];
    report.forward({ severity: 'error', source: `${displayPath(file)}:${index + 1}`, message: 'is not a glob' });
    return [];
  });
}

/** Tests a name against a glob of Go's; `undefined` for a malformed one. */
export function globMatcher(pattern: string): ((name: string) => boolean) | undefined {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  try {
    const expression = RE2JS.compile(toExpression(pattern));
    return (name) => expression.matches(name);
  } catch {
    return undefined;
  }
}
