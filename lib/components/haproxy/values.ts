import type { IngressControllerOptions, JsonObject } from '../../addon';
import { haproxyClass, haproxyName } from './chart';

const NODE_PORTS = {
  single: { http: 30080, https: 30443 },
  external: { http: 30080, https: 30443 },
  internal: { http: 32680, https: 32643 },
};

/** HAProxy's HTTP log, then the host, two captured headers, the pod's address, the request's size and its id. */
const LOG_FORMAT = [
  '%ci:%cp [%tr] %ft %b/%s %TR/%Tw/%Tc/%Tr/%Ta %ST %B %CC %CS %tsc %ac/%fc/%bc/%sc/%rc %sq/%bq "%HM %HPO%HQ %HV"',
  '"%{+E}[var(txn.host)]" "%{+E}[capture.req.hdr(0)]" "%{+E}[capture.req.hdr(1)]" %si:%sp %U %ID',
].join(' ');

export function haproxyValues({ role, exposure, placement, defaultCertificate }: IngressControllerOptions): JsonObject {
  const { proxyProtocol, ...service } = exposure;
  const name = haproxyClass(role);
  return {
    fullnameOverride: haproxyName(role),
    crdjob: placement,
    controller: {
      kind: 'DaemonSet',
      ...placement,
      ingressClass: name,
      ingressClassResource: { name },
      defaultTLSSecret: defaultCertificate && { secret: defaultCertificate },
      pprof: { enabled: false },
      // Asking for host ports would otherwise put the statistics page on every node too.
      daemonset: { hostPorts: { stat: 0 } },
      deployment: { hostPorts: { stat: 0 } },
      service: {
        ...service,
        nodePorts: service.type === 'ClusterIP' ? undefined : NODE_PORTS[role],
        // By default the chart opens the statistics page and the profiler on every node, with no login.
        enablePorts: { stat: false, admin: false, quic: false },
      },
      config: {
        // The default is the container's port, 8443, which no client can reach.
        'ssl-redirect-port': '443',
        'ssl-redirect-code': '301',
        'proxy-protocol': proxyProtocol ? '0.0.0.0/0,::/0' : undefined,
        'log-format': LOG_FORMAT,
        'request-capture': 'hdr(Referer)\nhdr(User-Agent)',
      },
      logging: { traffic: { address: 'stdout', format: 'raw', facility: 'daemon', level: 'info' } },
    },
  };
}
