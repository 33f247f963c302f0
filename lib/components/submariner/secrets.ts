import type { SecretFormat, SecretPart } from '../../addon';

/** The chart writes these values into YAML without quotes, and Flux hands them over as `helm --set` would. */
export const PSK: SecretFormat<'psk'> = {
  description: 'The key that encrypts the tunnels between clusters',
  parts: {
    psk: {
      generate: 'alphanumeric',
      problem: (psk) =>
        /^[A-Za-z0-9+/=]+$/.test(psk) && Number.isNaN(Number(psk))
          ? undefined
          : 'must be letters and digits, and not digits alone; a shell variable is not expanded here',
    },
  },
  keys: { psk: 'psk' },
  renamable: true,
  shared: 'submariner-psk',
};

export type BrokerPart = 'token' | 'ca' | 'server';

const BROKER_PARTS: Readonly<Record<BrokerPart, SecretPart>> = {
  token: {},
  ca: { problem: (ca) => (/^[A-Za-z0-9+/=]+$/.test(ca) ? undefined : 'must be the PEM text in base64, on one line') },
  server: { problem: (server) => (server.includes('://') ? 'must be host:port, with no scheme' : undefined) },
};

/** The way into the broker, for those of its parts that the values do not give. */
export function brokerAccess(parts: readonly BrokerPart[]): SecretFormat<string> {
  return {
    description:
      'Access to the broker: token and ca (still in base64) from Secret submariner-k8s-broker/submariner-k8s-broker-client-token on the broker cluster, and server as the host:port of its API',
    parts: Object.fromEntries(parts.map((part) => [part, BROKER_PARTS[part]])),
    keys: Object.fromEntries(parts.map((part) => [part, part])),
    renamable: true,
    shared: 'submariner-broker',
  };
}
