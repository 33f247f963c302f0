import type { Requests, Sizing } from '../../addon';

const PARTS: Readonly<Record<string, Requests>> = {
  prometheus: ['500m', '400Mi'],
  operator: ['100m', '100Mi'],
  'node-exporter': ['100m', '50Mi'],
  'kube-state-metrics': ['10m', '190Mi'],
};

export const PROMETHEUS_SIZING: Sizing = {
  requests: {
    ...Object.fromEntries(Object.entries(PARTS).map(([at, requests]) => [`${at}.resources`, requests])),
    'prometheus.thanos.resources': ['50m', '128Mi'],
  },
  priority: Object.keys(PARTS).map((at) => `${at}.priorityClassName`),
};
