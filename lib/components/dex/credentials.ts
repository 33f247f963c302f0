import type { Construct } from 'constructs';
import {
  type JsonObject,
  type Reporter,
  type SecretHandle,
  type SecretPart,
  type SecretReference,
  useSecret,
} from '../../addon';
import { DEX_NAMESPACE } from './chart';
import { escapeDollars, isVariable } from './escape';
import type { DexConnector, DexStaticClient } from './props';

/** Every field of a Dex connector that holds a secret itself, and not the path of a file. */
const SECRET_SETTINGS = ['clientSecret', 'bindPW', 'keystonePassword', 'password'] as const;

/** An id as part of the name of a Secret. */
export function slugOf(id: string): string {
  return id
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
}

export function clientIdOf({ id, idEnv }: DexStaticClient): string | undefined {
  return id || (typeof idEnv === 'string' ? idEnv : undefined);
}

/** Dex reads a key without regard to case, so `bindPw` is `bindPW`. */
function spelt<T extends object>(settings: T, keys: readonly string[], report: Reporter): T {
  const entries = new Map<string, unknown>();
  for (const [given, value] of Object.entries(settings).filter(([, one]) => one !== undefined)) {
    const key = keys.find((one) => one.toLowerCase() === given.toLowerCase()) ?? given;
    if (entries.has(key)) report.at(given).error(`is given twice: Dex reads ${key} in any case`, 'keep one');
    entries.set(key, value);
  }
  return Object.fromEntries(entries) as T;
}

interface Credential {
  readonly secretName: string;
  readonly key: string;
  readonly description: string;
  readonly part?: SecretPart;
  readonly source: string | SecretReference | undefined;
  readonly report: Reporter;
}

/** Takes the secrets out of Dex's config, and collects the variables through which Dex gets them back. */
export class DexCredentials {
  readonly variables: JsonObject[] = [];

  constructor(private readonly scope: Construct) {}

  connector(connector: DexConnector, report: Reporter): JsonObject {
    const { id } = connector;
    const config = spelt(connector.config ?? {}, SECRET_SETTINGS, report.at('config'));
    const settings = { ...(escapeDollars(config as JsonObject) as JsonObject) };
    for (const key of SECRET_SETTINGS) {
      const source = config[key];
      if (source === undefined || isVariable(source)) continue;
      const variable = this.take({
        secretName: `dex-connector-${slugOf(id)}`,
        key,
        description: `The credential of Dex's connector ${id}`,
        source,
        report: report.at('config', key),
      });
      settings[key] = `$${variable}`;
    }
    return { ...(connector as JsonObject), config: settings };
  }

  client(client: DexStaticClient, report: Reporter): JsonObject {
    const { secret, ...rest } = spelt(client, ['secret'], report);
    if (secret === undefined && (client.public || client.secretEnv)) return rest as JsonObject;
    const id = clientIdOf(client) ?? '';
    const secretEnv = this.take({
      secretName: `dex-client-${slugOf(id)}`,
      key: 'secret',
      description: `The password with which ${id} identifies itself to Dex`,
      part: { generate: 'alphanumeric' },
      source: secret,
      report: report.at('secret'),
    });
    return { ...(rest as JsonObject), secretEnv };
  }

  /** Gives Dex a key of a Secret, and returns the variable's name. */
  expose(name: string, secretKeyRef: ReturnType<SecretHandle['keyRef']>): string {
    this.variables.push({ name, valueFrom: { secretKeyRef } });
    return name;
  }

  private take({ secretName: name, key, description, part = {}, source, report }: Credential): string {
    const format = { description, parts: { [key]: part }, keys: { [key]: key }, renamable: true };
    const secret = useSecret(this.scope, { namespace: DEX_NAMESPACE, name, format, source, report });
    return this.expose(`${name}-${key}`.toUpperCase().replaceAll('-', '_'), secret.keyRef(key));
  }
}
