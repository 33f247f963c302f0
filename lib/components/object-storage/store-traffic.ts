import {
  component,
  instance,
  type Listener,
  type RepositoryChart,
  scrapedOn,
  TOKEN_SERVICES,
  type Traffic,
} from '../../addon';
import { podPort } from '../recorded';
import { type Bucket, bucketUrl } from './bucket';

interface Store {
  readonly release: string;
  readonly namespace: string;
  readonly chart: RepositoryChart;
  readonly bucket: Bucket;
  readonly gatewayListens?: readonly Listener[];
}

/** Loki, Mimir or Tempo: parts that call each other and their bucket, behind a gateway. */
export function storeTraffic({ release, namespace, chart, bucket, gatewayListens = [] }: Store): Traffic[] {
  const gateway = `${release}-gateway`;
  return [
    {
      name: release,
      namespace,
      labels: instance(release),
      listens: [scrapedOn(podPort(chart, `${release}-ingester`, 'http-metrics'))],
      calls: [bucketUrl(bucket), ...(bucket.identity ? TOKEN_SERVICES[bucket.cloud] : [])],
      clustered: true,
    },
    {
      name: gateway,
      namespace,
      labels: component(release, 'gateway'),
      listens: [{ port: podPort(chart, gateway), services: [gateway], from: ['grafana'] }, ...gatewayListens],
    },
  ];
}
