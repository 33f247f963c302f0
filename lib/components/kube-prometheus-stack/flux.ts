import type { Construct } from 'constructs';
import { type Alert, addMonitors, type Dashboard, type JsonObject } from '../../addon';
import { MONITORING_NAMESPACE } from './chart';

const KINDS = [
  { group: 'kustomize.toolkit.fluxcd.io', version: 'v1', kind: 'Kustomization', plural: 'kustomizations' },
  { group: 'helm.toolkit.fluxcd.io', version: 'v2', kind: 'HelmRelease', plural: 'helmreleases' },
  { group: 'source.toolkit.fluxcd.io', version: 'v1', kind: 'GitRepository', plural: 'gitrepositories' },
  { group: 'source.toolkit.fluxcd.io', version: 'v1', kind: 'OCIRepository', plural: 'ocirepositories' },
];

/** Flux's controllers do not report their objects' state, so kube-state-metrics reads it, where the kinds exist. */
export const FLUX_STATE_VALUES: JsonObject = {
  'kube-state-metrics': {
    rbac: {
      extraRules: KINDS.map(({ group, plural }) => ({
        apiGroups: [group],
        resources: [plural],
        verbs: ['list', 'watch'],
      })),
    },
    customResourceState: {
      enabled: true,
      config: {
        spec: {
          resources: KINDS.map(({ group, version, kind }) => ({
            groupVersionKind: { group, version, kind },
            metricNamePrefix: 'gotk',
            metrics: [
              {
                name: 'resource_info',
                help: `Whether a ${kind} is ready or suspended.`,
                each: { type: 'Info', info: { labelsFromPath: { name: ['metadata', 'name'] } } },
                labelsFromPath: {
                  namespace: ['metadata', 'namespace'],
                  ready: ['status', 'conditions', '[type=Ready]', 'status'],
                  suspended: ['spec', 'suspend'],
                },
              },
            ],
          })),
        },
      },
    },
  },
};

/** Without `ready`, which goes between False and Unknown at each new try and would restart the alert's wait. */
const objects = (matchers: string): string =>
  `max by (customresource_kind, namespace, name) (gotk_resource_info{${matchers}})`;
const NOT_READY = objects('ready!="True",suspended!="true"');
const SUSPENDED = objects('suspended="true"');
const OBJECT = '{{ $labels.customresource_kind }} {{ $labels.namespace }}/{{ $labels.name }}';

const ALERTS: readonly Alert[] = [
  {
    name: 'FluxNotReady',
    expr: NOT_READY,
    for: '15m',
    severity: 'warning',
    summary: `${OBJECT} is not ready, so the cluster differs from its tree.`,
  },
  {
    name: 'FluxSuspended',
    expr: SUSPENDED,
    for: '1h',
    severity: 'warning',
    summary: `${OBJECT} is suspended, and gets no new commit.`,
  },
];

const DASHBOARD: Dashboard = {
  title: 'Delivery: Flux',
  panels: [
    { title: 'Not ready', expr: NOT_READY },
    { title: 'Suspended', expr: SUSPENDED },
    { title: 'Objects by readiness', expr: 'count by (customresource_kind, ready) (gotk_resource_info)' },
  ],
};

export function addFluxMonitors(scope: Construct): void {
  addMonitors(scope, 'flux', { namespace: MONITORING_NAMESPACE, scrapes: [], alerts: ALERTS, dashboard: DASHBOARD });
}
