import { component, instance, type Listener, scrapedOn, TOKEN_SERVICES, type Traffic } from '../../addon';
import { type Bucket, bucketUrl } from './bucket';

interface Store {
  readonly release: string;
  readonly namespace: string;
  readonly metricsPort: number;
  readonly bucket: Bucket;
  readonly gatewayListens?: readonly Listener[];
}

/** Loki, Mimir or Tempo: parts that call each other and their bucket, behind a gateway. */
export function storeTraffic({ release, namespace, metricsPort, bucket, gatewayListens = [] }: Store): Traffic[] {
  const gateway = `${release}-gateway`;
  return [
    {
      name: release,
      namespace,
      labels: instance(release),
      listens: [scrapedOn(metricsPort)],
      calls: [bucketUrl(bucket), ...(bucket.identity ? TOKEN_SERVICES[bucket.cloud] : [])],
      clustered: true,
    },
    {
      name: gateway,
      namespace,
      labels: component(release, 'gateway'),
      listens: [{ port: 8080, services: [gateway], from: ['grafana'] }, ...gatewayListens],
    },
  ];
}
