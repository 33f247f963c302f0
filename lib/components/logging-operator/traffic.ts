import { instance, type JsonObject, named, scrapedOn, type Traffic } from '../../addon';
import { podPort } from '../recorded';
import { LOGGING } from './agents';
import { LOGGING_NAMESPACE, OPERATOR, OPERATOR_CHART } from './chart';

const namespace = LOGGING_NAMESPACE;
const FLUENTD = `${LOGGING}-fluentd`;
const FORWARD_PORT = 24240;

/** The host tailers only read files. */
export function loggingTraffic(outputs: readonly JsonObject[]): Traffic[] {
  return [
    {
      name: OPERATOR,
      namespace,
      labels: instance(OPERATOR),
      listens: [scrapedOn(podPort(OPERATOR_CHART, OPERATOR))],
      reaches: 'api-server',
    },
    {
      name: 'fluentd',
      namespace,
      // The pods that check its config and drain its buffers have the same labels.
      labels: named('fluentd'),
      listens: [{ port: FORWARD_PORT, services: [FLUENTD] }, scrapedOn(24231)],
      // Any team may add an Output.
      reaches: 'anywhere',
      config: outputs,
    },
    {
      name: 'fluentbit',
      namespace,
      labels: named('fluentbit'),
      listens: [scrapedOn(2020)],
      reaches: 'api-server',
      calls: [`tcp://${FLUENTD}:${FORWARD_PORT}`],
    },
    { name: 'event-tailer', namespace, labels: named('event-tailer'), reaches: 'api-server' },
  ];
}
