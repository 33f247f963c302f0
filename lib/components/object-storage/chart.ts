import { type ChartFacts, type RepositoryChart, scrapedOn, type Traffic } from '../../addon';
import { servicePort } from '../recorded';

export const MINIO_CHART: RepositoryChart = { repository: 'https://charts.min.io', name: 'minio', version: '5.4.0' };

export const MINIO_IMAGE = 'docker.io/pgsty/minio:RELEASE.2026-08-04T00-00-00Z';
export const MINIO_CLIENT_IMAGE = 'docker.io/pgsty/mc:RELEASE.2026-09-16T00-00-00Z';

export const MINIO_PORT = servicePort(MINIO_CHART, 'minio');
export const MINIO_CONSOLE_PORT = servicePort(MINIO_CHART, 'minio-console');

/** Three pods with two volumes each, which survive the loss of a pod; or one pod with one volume. */
export type MinioMode = 'distributed' | 'standalone';

export interface MinioImages {
  readonly server: string;
  readonly client: string;
}

export function minioFacts(name: string, mode: MinioMode, { server, client }: MinioImages): ChartFacts {
  const services = [name, `${name}-console`];
  return {
    renders: {
      ConfigMap: [name],
      ServiceAccount: [name],
      ...(mode === 'distributed'
        ? { StatefulSet: [name], Service: [...services, `${name}-svc`] }
        : { Deployment: [name], PersistentVolumeClaim: [name], Service: services }),
    },
    images: [
      { image: server, repositoryKeys: ['image.repository'] },
      { image: client, repositoryKeys: ['mcImage.repository'] },
    ],
    pullSecretValues: (secret) => ({ imagePullSecrets: [{ name: secret }] }),
    advisory:
      server === MINIO_IMAGE
        ? {
            message: 'MinIO is no longer maintained and its images are reported gone, so a community build is used',
            fix: 'for production use your own S3 (backend: externalEndpoint), or set minio.image and minio.clientImage',
          }
        : undefined,
  };
}

export function minioTraffic(name: string, namespace: string): Traffic[] {
  const listens = [
    { ...scrapedOn(MINIO_PORT), services: [name] },
    { port: MINIO_CONSOLE_PORT, services: [`${name}-console`] },
  ];
  // The Job that makes the buckets has this label too.
  return [{ name, namespace, labels: { release: name }, listens, clustered: true }];
}
