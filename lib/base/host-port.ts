export interface HostPort {
  /** An IPv6 address has no brackets. */
  readonly host: string;
  readonly port: number;
}

/** Splits `host[:port]`, whose port is otherwise that of HTTPS. Any other text gives `undefined`. */
export function parseHostPort(text: string): HostPort | undefined {
  const url = `https://${text}`;
  if (!/^([a-z0-9][-a-z0-9.]*|\[[0-9a-f:]+\])(:[1-9]\d*)?$/i.test(text) || !URL.canParse(url)) return undefined;
  const { hostname, port } = new URL(url);
  return { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 443) };
}
