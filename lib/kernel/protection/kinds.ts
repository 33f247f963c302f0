import { listAt } from '../../base/json';
import { apiOf, groupOf, HELM_RELEASE, type KubernetesObject } from '../kubernetes';

/** Kinds that hold data, whatever their group, with what is lost when one is deleted. */
export const DATA_KINDS: Readonly<Record<string, string>> = {
  Alertmanager: 'its silences',
  CustomResourceDefinition: 'every object of its kind',
  Installation: 'the pod network',
  Namespace: 'everything in it',
  PersistentVolume: 'its data',
  PersistentVolumeClaim: 'its volume',
  Prometheus: 'its metrics',
  ThanosRuler: 'its metrics',
};

const KUBERNETES_GROUPS = `admissionregistration apiregistration autoscaling certificates coordination discovery
  flowcontrol.apiserver gateway.networking networking node rbac.authorization resource scheduling storage`;

const OPERATOR_GROUPS = `cert-manager.io cilium.io config.gatekeeper.sh constraints.gatekeeper.sh external-secrets.io
  flagger.app forecastle.stakater.com image.toolkit.fluxcd.io ingress.v3.haproxy.org kuma.io kyverno.io
  logging-extensions.banzaicloud.io logging.banzaicloud.io monitoring.coreos.com mutations.gatekeeper.sh
  networking.istio.io notification.toolkit.fluxcd.io operator.tigera.io policies.kyverno.io security.istio.io
  source.toolkit.fluxcd.io submariner.io templates.gatekeeper.sh traefik.io velero.io`;

/** The groups with a dot in their name whose kinds, apart from `DATA_KINDS`, are only configuration. */
export const STATELESS_GROUPS: readonly string[] = [
  ...KUBERNETES_GROUPS.split(/\s+/).map((group) => `${group}.k8s.io`),
  ...OPERATOR_GROUPS.split(/\s+/),
];

/** Whether it is a custom resource that we know nothing of. A CRD's group has a dot; `apps` and `batch` have none. */
export function isUnknownResource(object: KubernetesObject): boolean {
  const group = groupOf(object);
  return group.includes('.') && !STATELESS_GROUPS.includes(group) && !Object.hasOwn(DATA_KINDS, object.kind);
}

/** What would be lost with an object, to judge by its kind. A HelmRelease is judged by its chart, and not here. */
export function dataOf(object: KubernetesObject): string | undefined {
  if (Object.hasOwn(DATA_KINDS, object.kind)) return DATA_KINDS[object.kind];
  return apiOf(object) !== HELM_RELEASE && isUnknownResource(object)
    ? 'whatever its operator stores for it'
    : undefined;
}

export function hasClaimTemplates(object: KubernetesObject): boolean {
  return apiOf(object) === 'apps/StatefulSet' && listAt(object, 'spec', 'volumeClaimTemplates').length > 0;
}
