import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  type DashboardMetadata,
  dashboardMetadata,
  deepMerge,
  type JsonObject,
  LINUX_NODES,
  ON_CONTROL_PLANE,
  type Placement,
  perNode,
  Release,
  type ReleaseOverrides,
  TOLERATE_ALL,
  Unit,
  withoutParts,
} from '../../addon';
import { EKS } from '../eks';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import { withoutDashboards } from '../recorded';
import { X509, X509_CHART, X509_FACTS, x509Traffic } from './chart';
import { X509_SIZING } from './sizing';

/** Where kubeadm and etcdadm keep them. */
const CONTROL_PLANE_CERTIFICATES = ['/etc/kubernetes/pki', '/etc/kubernetes/pki/etcd', '/etc/etcd/pki'].map(
  (directory) => ({ directory, extension: 'crt' }),
);

export interface X509ExporterProps {
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
}

/** Reports when the certificates in TLS Secrets and on nodes expire. */
export class X509Exporter extends Construct {
  constructor(scope: Construct, { placement, overrides }: X509ExporterProps) {
    super(scope, X509);
    addSizing(this, X509_SIZING);
    const namespace = MONITORING_NAMESPACE;
    allowTraffic(this, x509Traffic);
    const dashboards = dashboardMetadata(this, 'Ingress');
    // A kubelet on EKS has no client certificate, whose absence the exporter would report as an error.
    const onWorkers = !EKS.use(this);
    const facts = withoutParts(X509_FACTS, onWorkers ? [] : [{ objects: /-data-plane$/ }]);
    new Release(new Unit(this, X509), X509, {
      ...(dashboards ? facts : withoutDashboards(facts)),
      namespace,
      chart: X509_CHART,
      values: deepMerge(x509Values(placement, onWorkers), dashboards && dashboardValues(dashboards)),
      overrides,
    });
  }
}

function x509Values(placement: Placement, onWorkers: boolean): JsonObject {
  const watchFiles = ['/var/lib/kubelet/pki/kubelet-client-current.pem'];
  return {
    secretsExporter: placement,
    hostPathsExporter: {
      nodeSelector: LINUX_NODES,
      // On a distribution that keeps its certificates elsewhere, the pods would otherwise never start.
      hostPathVolumeType: 'DirectoryOrCreate',
      daemonSets: {
        'control-plane': {
          affinity: ON_CONTROL_PLANE,
          tolerations: TOLERATE_ALL,
          watchFiles,
          watchSpecificExtensionDirectories: CONTROL_PLANE_CERTIFICATES,
        },
        'data-plane': onWorkers ? { ...perNode(placement), watchFiles } : undefined,
      },
    },
  };
}

function dashboardValues({ labels, annotations }: DashboardMetadata): JsonObject {
  return { grafana: { createDashboard: true, extraLabels: labels, annotations } };
}
