import { Construct } from 'constructs';
import {
  addSizing,
  type ChartImage,
  type ChartPart,
  Release,
  type RepositoryChart,
  type Sizing,
  servicesOf,
  Unit,
  withoutParts,
} from '../../addon';
import { type AwsComponentOptions, EKS_NAMESPACE } from '../eks';
import { recorded } from '../recorded';

const EBS_DRIVER = 'aws-ebs-csi-driver';

const CHART: RepositoryChart = {
  repository: 'https://kubernetes-sigs.github.io/aws-ebs-csi-driver',
  name: EBS_DRIVER,
  version: '2.64.0',
};

const SIDECARS = {
  provisioner: 'csi-provisioner',
  attacher: 'csi-attacher',
  snapshotter: 'csi-snapshotter',
  resizer: 'csi-resizer',
  livenessProbe: 'livenessprobe',
  nodeDriverRegistrar: 'csi-node-driver-registrar',
};

const FACTS = recorded(CHART, {
  images: [
    { image: `public.ecr.aws/ebs-csi-driver/${EBS_DRIVER}`, repositoryKeys: ['image.repository'] },
    ...Object.entries(SIDECARS).map(
      ([key, name]): ChartImage => ({
        image: `public.ecr.aws/csi-components/${name}`,
        repositoryKeys: [`sidecars.${key}.image.repository`],
      }),
    ),
  ],
  pullSecretValues: (name) => ({ imagePullSecrets: [name] }),
});

const METRICS: ChartPart = { objects: /^Service(Monitor)? / };

/** A sidecar takes the resources of its pod's driver. */
const SIZING: Sizing = {
  requests: { 'controller.resources': ['10m', '40Mi'], 'node.resources': ['10m', '40Mi'] },
  workloads: [{ at: 'controller', key: 'replicaCount', replicas: [1, 2, 2] }],
};

/** The driver that makes and attaches EBS volumes. */
export class EbsCsiDriver extends Construct {
  constructor(scope: Construct, { clusterName, region, placement, annotations, overrides }: AwsComponentOptions) {
    super(scope, EBS_DRIVER);
    addSizing(this, SIZING);
    const unit = new Unit(this, EBS_DRIVER, {
      holdsData: 'the access of pods to their EBS volumes',
      providesStorage: true,
      after: ['snapshot-controller'],
    });
    // With its metrics on, the chart makes monitors wherever it finds their API, so ours would scrape twice.
    const monitored = servicesOf(this).metrics !== undefined;
    new Release(unit, EBS_DRIVER, {
      ...(monitored ? { ...FACTS, needs: ['monitoring.coreos.com'] } : withoutParts(FACTS, [METRICS])),
      namespace: EKS_NAMESPACE,
      chart: CHART,
      values: {
        controller: {
          ...placement,
          region,
          k8sTagClusterId: clusterName,
          serviceAccount: annotations && { annotations },
          ...(monitored && { enableMetrics: true, serviceMonitor: { forceEnable: true } }),
        },
        // The chart would ask the cluster for the snapshot API, and so render differently before and after it exists.
        sidecars: { snapshotter: { forceEnable: true } },
        node: { enableWindows: false },
        helmTester: { enabled: false },
      },
      overrides,
    });
  }
}
