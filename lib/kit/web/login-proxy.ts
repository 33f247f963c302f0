import type { k8s } from 'cdk8s-plus-28';
import type { JsonObject } from '../../base/json';
import { shorten } from '../../base/names';
import { environmentOf } from '../../kernel/environment';
import { useImage, usePullSecrets } from '../../kernel/images';
import { type KubernetesObject, objectOf, type StringMap } from '../../kernel/kubernetes';
import type { Placement } from '../../kernel/placement';
import type { Unit } from '../../kernel/unit';
import { allowTraffic } from '../network/policies';
import { instance, named } from '../network/traffic';
import { ensurePriorityClass } from '../sizing/priority-class';
import { profileOf } from '../sizing/sizing';
import { preferApart } from '../workloads';
import { LOGIN_PORT, LOGIN_PROXY_SCRIPT } from './login-proxy-script';

/** The controller's own image, which its nodes and mirrors have already. Only its haproxy and shell are used. */
export const LOGIN_PROXY_IMAGE = 'docker.io/haproxytech/kubernetes-ingress:3.2.12';

/** On the pods of every login proxy. */
export const LOGIN_PROXY_LABELS: StringMap = named('login-proxy');

const SERVICE = { GVK: { apiVersion: 'v1', kind: 'Service' } };
const HAPROXY_USER = 1000;
const LONGEST_NAME = 63;

/** A port of a Service. */
export interface Backend {
  readonly namespace: string;
  readonly service: string;
  readonly port: number;
}

export interface LoginProxyOptions {
  readonly endpoint: string;
  readonly ui: Backend;
  /** In the UI's namespace, with a password hash under each user's name. */
  readonly secretName: string;
  readonly tls: boolean;
  readonly placement: Placement;
}

/**
 * Puts a proxy that asks for the password in front of one UI, and gives its Service. HAProxy's controller cannot do
 * this itself: it serves the UI with no login while a Secret changes, and one malformed Secret stops every host.
 */
export function addLoginProxy(unit: Unit, options: LoginProxyOptions): Backend {
  const { namespace, service, port } = options.ui;
  const name = shorten(`${options.endpoint}-login`, LONGEST_NAME);
  const labels = { ...LOGIN_PROXY_LABELS, ...instance(name) };
  const metadata = { name, namespace, labels };
  const ha = profileOf(unit) === 'ha';
  ensurePriorityClass(unit);
  const pod = {
    ...options.placement,
    affinity: ha ? preferApart(labels) : undefined,
    priorityClassName: environmentOf(unit).common.priorityClassName,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    imagePullSecrets: usePullSecrets(unit, namespace),
    securityContext: {
      runAsNonRoot: true,
      runAsUser: HAPROXY_USER,
      runAsGroup: HAPROXY_USER,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [container(useImage(unit, LOGIN_PROXY_IMAGE).reference, options)],
    volumes: [
      // Without the Secret the proxy runs, and lets nobody in.
      { name: 'users', secret: { secretName: options.secretName, optional: true } },
      { name: 'work', emptyDir: { medium: 'Memory' } },
    ],
  };
  const deployment: KubernetesObject = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: {
      replicas: ha ? 2 : undefined,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: pod },
    },
  };
  const ports = [{ name: 'http', port: LOGIN_PORT }];
  unit.add(deployment, objectOf<k8s.KubeServiceProps>(SERVICE, { metadata, spec: { selector: labels, ports } }));
  if (ha) {
    const spec = { maxUnavailable: 1, selector: { matchLabels: labels } };
    unit.add({ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec });
  }
  allowTraffic(unit, () => [
    {
      name,
      namespace,
      labels,
      listens: [{ port: LOGIN_PORT, services: [name] }],
      calls: [`http://${service}.${namespace}.svc:${port}`],
      leavesNamespaceOpen: true,
    },
  ]);
  return { namespace, service: name, port: LOGIN_PORT };
}

function container(image: string, { ui, tls }: LoginProxyOptions): JsonObject {
  const listening = { tcpSocket: { port: 'http' } };
  return {
    name: 'login',
    image,
    command: ['sh', '-c', LOGIN_PROXY_SCRIPT],
    env: [
      { name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
      { name: 'SCHEME', value: tls ? 'https' : 'http' },
      { name: 'UI_SERVICE', value: `${ui.service}.${ui.namespace}` },
      { name: 'UI_PORT', value: String(ui.port) },
      { name: 'USERS_DIR', value: '/users' },
      { name: 'WORK_DIR', value: '/work' },
    ],
    ports: [{ name: 'http', containerPort: LOGIN_PORT }],
    livenessProbe: listening,
    readinessProbe: listening,
    resources: { requests: { cpu: '10m', memory: '32Mi' }, limits: { cpu: '1', memory: '128Mi' } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      // As the chart runs this image: a program with a file capability does not start without it.
      capabilities: { drop: ['ALL'], add: ['NET_BIND_SERVICE'] },
    },
    volumeMounts: [
      { name: 'users', mountPath: '/users', readOnly: true },
      { name: 'work', mountPath: '/work' },
    ],
  };
}
