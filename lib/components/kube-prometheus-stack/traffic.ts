import { instance, type JsonObject, named, openOn, scrapedOn, type Traffic } from '../../addon';
import { podPort, servicePort } from '../recorded';
import {
  ALERTMANAGER,
  ALERTMANAGER_PORT,
  GRAFANA_PORT,
  MONITORING_NAMESPACE,
  PROMETHEUS,
  PROMETHEUS_PORT,
  STACK,
  STACK_CHART,
} from './chart';

const namespace = MONITORING_NAMESPACE;

/** The sidecar that the operator adds to the pods that it makes. */
const RELOADER = scrapedOn(servicePort(STACK_CHART, PROMETHEUS, 'reloader-web'));

const ofStack = (name: string): Traffic['labels'] => ({ ...instance(STACK), ...named(name) });

export function collectorTraffic(remoteWrite: readonly JsonObject[]): Traffic[] {
  const services = [PROMETHEUS, 'prometheus-operated'];
  return [
    {
      name: 'prometheus',
      namespace,
      labels: instance(PROMETHEUS),
      listens: [{ port: PROMETHEUS_PORT, services, from: ['prometheus', 'grafana'] }, RELOADER],
      reaches: 'anywhere',
      config: remoteWrite,
    },
    {
      name: 'prometheus-operator',
      namespace,
      // Its hooks have these labels too.
      labels: ofStack(`${STACK}-prometheus-operator`),
      listens: [openOn(podPort(STACK_CHART, 'prometheus-operator'))],
      reaches: 'api-server',
    },
    {
      name: 'kube-state-metrics',
      namespace,
      labels: ofStack('kube-state-metrics'),
      listens: [{ ...scrapedOn(podPort(STACK_CHART, 'kube-state-metrics')), services: ['kube-state-metrics'] }],
      reaches: 'api-server',
    },
    // Whether NetworkPolicies apply to a pod on the host network depends on the CNI.
    {
      name: 'node-exporter',
      namespace,
      labels: ofStack('prometheus-node-exporter'),
      listens: [scrapedOn(podPort(STACK_CHART, 'node-exporter'))],
    },
  ];
}

export function uiTraffic(): Traffic[] {
  const services = [ALERTMANAGER, 'alertmanager-operated'];
  return [
    {
      name: 'alertmanager',
      namespace,
      labels: instance(ALERTMANAGER),
      listens: [{ port: ALERTMANAGER_PORT, services, from: ['prometheus', 'grafana'] }, RELOADER],
      reaches: 'anywhere',
      clustered: true,
    },
    {
      name: 'grafana',
      namespace,
      labels: ofStack('grafana'),
      listens: [{ ...scrapedOn(GRAFANA_PORT), services: ['grafana'] }],
      reaches: 'anywhere',
    },
  ];
}
