import { instance, named, type RepositoryChart, type Traffic } from '../../addon';
import { LOGGING_NAMESPACE } from '../logging-operator/chart';
import { recorded, servicePort } from '../recorded';

const REPOSITORY = 'https://opensearch-project.github.io/helm-charts';
const VERSION = '3.8.0';
export const OPENSEARCH_MAJOR = 3;

export const OPENSEARCH = 'opensearch';
export const DASHBOARDS = 'opensearch-dashboards';
export const OPENSEARCH_CHART: RepositoryChart = { repository: REPOSITORY, name: OPENSEARCH, version: VERSION };
export const DASHBOARDS_CHART: RepositoryChart = { repository: REPOSITORY, name: DASHBOARDS, version: VERSION };

/** The chart's name for the StatefulSet and its Service, whatever the release is called. */
const NODES = 'opensearch-cluster-master';
export const OPENSEARCH_HOST = `${NODES}.${LOGGING_NAMESPACE}.svc`;
export const OPENSEARCH_PORT = servicePort(OPENSEARCH_CHART, NODES, 'http');
export const OPENSEARCH_URL = `http://${OPENSEARCH_HOST}:${OPENSEARCH_PORT}`;
export const DASHBOARDS_PORT = servicePort(DASHBOARDS_CHART, DASHBOARDS, 'http');
export const DASHBOARDS_URL = `http://${DASHBOARDS}.${LOGGING_NAMESPACE}.svc:${DASHBOARDS_PORT}`;

export const OPENSEARCH_IMAGE = `docker.io/opensearchproject/opensearch:${VERSION}`;
export const BUSYBOX_TAG = '1.37.0';

export const OPENSEARCH_FACTS = recorded(OPENSEARCH_CHART, {
  images: [
    { image: OPENSEARCH_IMAGE, repositoryKeys: ['image.repository'] },
    { image: `docker.io/library/busybox:${BUSYBOX_TAG}`, repositoryKeys: ['persistence.image', 'sysctlInit.image'] },
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export const DASHBOARDS_FACTS = recorded(DASHBOARDS_CHART, {
  images: [
    { image: `docker.io/opensearchproject/opensearch-dashboards:${VERSION}`, repositoryKeys: ['image.repository'] },
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export const RETENTION_JOB = 'opensearch-retention';
export const INDEX_PATTERNS_JOB = 'index-patterns-cronjob';

export function openSearchTraffic(hasDashboards: boolean): Traffic[] {
  const namespace = LOGGING_NAMESPACE;
  const all: Traffic[] = [
    {
      name: OPENSEARCH,
      namespace,
      labels: instance(OPENSEARCH),
      listens: [{ port: OPENSEARCH_PORT, services: [NODES] }],
      clustered: true,
    },
    {
      name: DASHBOARDS,
      namespace,
      labels: instance(DASHBOARDS),
      listens: [{ port: DASHBOARDS_PORT, services: [DASHBOARDS] }],
      calls: [OPENSEARCH_URL],
    },
    { name: RETENTION_JOB, namespace, labels: named(RETENTION_JOB), calls: [OPENSEARCH_URL] },
    { name: INDEX_PATTERNS_JOB, namespace, labels: named(INDEX_PATTERNS_JOB), calls: [DASHBOARDS_URL] },
  ];
  return all.filter(({ name }) => hasDashboards || ![DASHBOARDS, INDEX_PATTERNS_JOB].includes(name));
}
