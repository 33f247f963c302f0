import type { Construct } from 'constructs';
import type { Diagnostic, Reporter } from '../addon';

const memories = new WeakMap<Construct, Map<string, { value: unknown; diagnostics: Diagnostic[] }>>();

/** Does some work once for all the clusters of an app, and tells each of them what it reported. */
export type Remember = <T>(key: unknown, report: Reporter, work: (report: Reporter) => T) => T;

export function rememberFor(scope: Construct, owner: unknown): Remember {
  const memory = memories.get(scope.node.root) ?? new Map();
  memories.set(scope.node.root, memory);
  const prefix = JSON.stringify(owner);
  return (key, report, work) => {
    const id = prefix + JSON.stringify(key);
    if (!memory.has(id)) {
      const diagnostics: Diagnostic[] = [];
      memory.set(id, { value: work(report.into((diagnostic) => diagnostics.push(diagnostic))), diagnostics });
    }
    const { value, diagnostics } = memory.get(id);
    for (const diagnostic of diagnostics) report.forward(diagnostic);
    return value;
  };
}
