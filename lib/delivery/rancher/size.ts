import { gzipSync } from 'node:zlib';
import type { Reporter } from '../../core/diagnostics';
import { listAt, mapAt } from '../../core/json';
import type { BundleFiles } from './bundle-files';
import type { Variant } from './deployment';

/** What etcd takes by default, and so the most that a Bundle can be. */
const OBJECT_LIMIT = 1.5 * 2 ** 20;
const SECRET_LIMIT = 2 ** 20;
/** Fleet packs each file of a Bundle that reaches this size. */
const PACKED_FROM = 1_000_000;
/** The JSON around each file. */
const FILE_OVERHEAD = 48;

/** Refuses a bundle that would not fit where Fleet and Helm store it. A chart that Fleet fetches is not counted. */
export function checkSize({ fleetYaml, files }: BundleFiles, variants: readonly Variant[], report: Reporter): void {
  const jsonSize = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');
  const packedSize = (content: string | Uint8Array): number => Math.ceil(gzipSync(content).length / 3) * 4;
  const values = [fleetYaml, ...listAt(fleetYaml, 'targetCustomizations')].map((one) => mapAt(one, 'helm', 'values'));
  // The targets are stored twice, and the values in a Secret beside the Bundle.
  const options = jsonSize(fleetYaml) + jsonSize(fleetYaml.overrideTargets) - jsonSize(values);
  const total = (sizeOf: (content: string | Uint8Array) => number): number =>
    [...files].reduce((sum, [path, content]) => sum + FILE_OVERHEAD + path.length + sizeOf(content), options);
  const plain = total((content) => jsonSize(Buffer.from(content).toString()));
  // A release holds each object twice, as a file in base64 and as rendered text.
  const release = ({ deployment: { objects, chartFiles } }: Variant): number => {
    const text = JSON.stringify(objects);
    const stored = [text, ...(chartFiles?.values() ?? [])].map((content) => Buffer.from(content).toString('base64'));
    const record = text + stored.join('');
    return record.length < SECRET_LIMIT / 2 ? 0 : packedSize(record);
  };
  const sizes: [what: string, size: number, limit: number][] = [
    ['as a Bundle', plain < PACKED_FROM ? plain : total(packedSize), OBJECT_LIMIT],
    ["as the Secret of its clusters' values", jsonSize(values), SECRET_LIMIT],
    ['as a Helm release', Math.max(...variants.map(release)), SECRET_LIMIT],
  ];
  const [what, size, limit] = sizes.find(([, bytes, most]) => bytes > most) ?? [];
  if (size === undefined || limit === undefined) return;
  report.error(
    `would take ${size.toLocaleString('en')} bytes ${what}, and Rancher Fleet can store ${limit.toLocaleString('en')}`,
    'split its content into several units, or its clusters into several trees',
  );
}
