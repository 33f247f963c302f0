import { gzipSync } from 'node:zlib';
import type { Reporter } from '../../base/diagnostics';
import { listAt, mapAt } from '../../base/json';
import type { FileSet } from '../../kernel/model';
import type { BundleFiles } from './bundle-files';
import type { Variant } from './deployment';

/** What etcd takes by default, and so the most that a Bundle can be. */
const OBJECT_LIMIT = 1.5 * 2 ** 20;
const SECRET_LIMIT = 2 ** 20;
/** Fleet packs each file of a Bundle that reaches this size. */
const PACKED_FROM = 1_000_000;
/** The JSON around each file. */
const FILE_OVERHEAD = 48;

const SPLIT = 'split its content into several units, or its clusters into several trees';

const jsonSize = (value: unknown): number => Buffer.byteLength(JSON.stringify(value) ?? '');
const packedSize = (content: string | Uint8Array): number => Math.ceil(gzipSync(content).length / 3) * 4;

/** Refuses a bundle that would not fit where Fleet and Helm store it. */
export function checkSize(
  { fleetYaml, files }: BundleFiles,
  variants: readonly Variant[],
  filesInEtcd: boolean,
  report: Reporter,
): void {
  const values = [fleetYaml, ...listAt(fleetYaml, 'targetCustomizations')].map((one) => mapAt(one, 'helm', 'values'));
  // The targets are stored twice, and the values in a Secret beside the Bundle.
  const options = jsonSize(fleetYaml) + jsonSize(fleetYaml.overrideTargets) - jsonSize(values);
  const fetched = fetchedSizes(variants);
  const bundle = filesInEtcd ? bundleSize(options + sum(fetched), files) : options;
  const charts = fetched.length > 1 ? `, with ${fetched.length} versions of its chart` : '';
  const sizes: [what: string, size: number, limit: number, fix: string][] = [
    [
      `as a Bundle${charts}`,
      bundle,
      OBJECT_LIMIT,
      filesInEtcd ? `set rancherFleet.ociRegistrySecret, or ${SPLIT}` : SPLIT,
    ],
    ["as the Secret of its clusters' values", jsonSize(values), SECRET_LIMIT, SPLIT],
    ['as a Helm release', Math.max(...variants.map(releaseSize)), SECRET_LIMIT, SPLIT],
  ];
  const [what, size, limit, fix] = sizes.find(([, bytes, most]) => bytes > most) ?? [];
  if (size === undefined || limit === undefined) return;
  report.error(
    `would take ${size.toLocaleString('en')} bytes ${what}, and Rancher Fleet can store ${limit.toLocaleString('en')}`,
    fix,
  );
}

/** Fleet puts a copy of a chart into the Bundle for each address and version that a cluster takes. */
function fetchedSizes(variants: readonly Variant[]): number[] {
  const byChart = variants.map(({ deployment: { options, fetchedSize = 0 } }) => {
    const { repo, chart, version } = mapAt(options, 'helm');
    return [JSON.stringify([repo, chart, version]), fetchedSize] as const;
  });
  return [...new Map(byChart).values()].filter((size) => size > 0);
}

function bundleSize(rest: number, files: FileSet): number {
  const total = (sizeOf: (content: string | Uint8Array) => number): number =>
    rest + sum([...files].map(([path, content]) => FILE_OVERHEAD + path.length + sizeOf(content)));
  const plain = total((content) => jsonSize(Buffer.from(content).toString()));
  return plain < PACKED_FROM ? plain : total(packedSize);
}

/** A release holds each object twice, as a file in base64 and as rendered text. */
function releaseSize({ deployment: { objects, chartFiles } }: Variant): number {
  const text = JSON.stringify(objects);
  const stored = [text, ...(chartFiles?.values() ?? [])].map((content) => Buffer.from(content).toString('base64'));
  const record = text + stored.join('');
  return record.length < SECRET_LIMIT / 2 ? 0 : packedSize(record);
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}
