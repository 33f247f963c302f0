import type { Construct } from 'constructs';
import { later } from '../base/json';
import { ChartState } from './chart-state';
import { environmentOf } from './environment';
import { BUILT_IN_NAMESPACES, FLUX_NAMESPACE, NEVER_PRUNE, type StringMap } from './kubernetes';
import { sharedUnit } from './unit';

export const NAMESPACES_UNIT = 'namespaces';

/** For a namespace whose pods need the host, where Pod Security admission is on. */
export const PRIVILEGED_LABELS: StringMap = { 'pod-security.kubernetes.io/enforce': 'privileged' };

export interface NamespaceMetadata {
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
}

/** Has a namespace made, once however many ask for it and with all their labels. It is never pruned. */
export function ensureNamespace(scope: Construct, name: string, { labels, annotations }: NamespaceMetadata = {}): void {
  const state = ChartState.of(scope);
  const { system, units } = environmentOf(scope);
  if (system) state.systemNamespaces.add(name);
  if (BUILT_IN_NAMESPACES.includes(name) || name === FLUX_NAMESPACE) return;
  if (units && !units.includes(NAMESPACES_UNIT)) return;
  const asked = state.slot(requests);
  const known = asked.get(name);
  asked.set(name, { labels: { ...known?.labels, ...labels }, annotations: { ...known?.annotations, ...annotations } });
  if (known) return;
  const labelsIfAny = (): StringMap | undefined => {
    const all = asked.get(name)?.labels ?? {};
    return Object.keys(all).length > 0 ? all : undefined;
  };
  sharedUnit(scope, NAMESPACES_UNIT, { keep: true }).add({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: {
      name,
      labels: later(labelsIfAny),
      annotations: later(() => ({ ...asked.get(name)?.annotations, ...NEVER_PRUNE })),
    },
  });
}

function requests(): Map<string, NamespaceMetadata> {
  return new Map();
}

/** The namespaces of Kubernetes, Flux and all that we install. Read it inside `later`: modules are built in any order. */
export function systemNamespaces(scope: Construct): string[] {
  return [...new Set(['kube-system', FLUX_NAMESPACE, ...ChartState.of(scope).systemNamespaces])].sort();
}

/** The system namespaces and some more. It is made by `later`. */
export function exemptNamespaces(scope: Construct, additional: readonly string[] = []): readonly string[] {
  return later(() => {
    const ours = systemNamespaces(scope);
    if (ours.includes('default')) {
      environmentOf(scope).report.warn(
        'exempts the namespace default from every policy, since a plugin is installed there',
        'give the fleet a namespace of its own',
      );
    }
    return [...new Set([...ours, ...additional])].sort();
  });
}
