import type { Construct } from 'constructs';
import { type Diagnostic, oncePerApp, type Reporter } from '../addon';

/** Does some work once for all the clusters of an app, and repeats its diagnostics for each of them. */
export type Remember = <T>(key: unknown, report: Reporter, work: (report: Reporter) => T) => T;

export function rememberFor(scope: Construct, owner: unknown): Remember {
  return (key, report, work) => {
    const { value, diagnostics } = oncePerApp(scope, ['flotilla/bundle', owner, key], () => {
      const found: Diagnostic[] = [];
      return { value: work(report.into((diagnostic) => found.push(diagnostic))), diagnostics: found };
    });
    for (const diagnostic of diagnostics) report.forward(diagnostic);
    return value;
  };
}
