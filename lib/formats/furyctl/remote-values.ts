import type { JsonValue } from '../../base/json';
import { YAML_LIMITS } from '../../base/yaml/reader';
import { referencesIn } from './dynamic-values';

const TIMEOUT_SECONDS = 30;

/** The bodies of `{http(s)://}` references by URL, or why one could not be had. */
export type RemoteValues = Map<string, string | Error>;

/** Fetches the references in a value that `known` lacks, and adds them to it. */
export async function fetchRemoteValues(value: JsonValue | undefined, known: RemoteValues): Promise<void> {
  if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) await fetchRemoteValues(item, known);
  }
  for (const { scheme, target } of typeof value === 'string' ? referencesIn(value) : []) {
    const url = `${scheme}://${target}`;
    if (scheme.startsWith('http') && !known.has(url)) known.set(url, await get(url));
  }
}

/** No message holds the URL, whose path or query may be a token. */
async function get(url: string): Promise<string | Error> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000) });
    if (response.status !== 200) {
      await response.body?.cancel();
      return new Error(`the server answered with status ${response.status}`);
    }
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > YAML_LIMITS.bytes) return new Error(`it is larger than ${YAML_LIMITS.bytes / 2 ** 20} MiB`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  } catch (error) {
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return new Error(
      name === 'TimeoutError' ? `no answer in ${TIMEOUT_SECONDS} s` : (cause?.code ?? 'the request failed'),
    );
  }
}
