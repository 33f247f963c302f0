import { minVersion, type SemVer, validRange } from 'semver';

/** An upgrade that takes more than a new version number. */
interface Jump {
  readonly charts: readonly string[];
  applies(from: SemVer, to: SemVer): boolean;
  readonly consequence: string;
  readonly step: string;
}

const ROOK = ['rook-ceph', 'rook-ceph-cluster'];

const JUMPS: readonly Jump[] = [
  {
    charts: ROOK,
    applies: (from, to) => to.major > from.major || to.minor > from.minor + 1,
    consequence: 'Rook upgrades by one minor version at a time. A longer step can leave Ceph down, or damage its data.',
    step: 'Raise the version by one minor in each commit, and wait for HEALTH_OK before the next.',
  },
  {
    charts: ROOK,
    applies: (from, to) => from.compare('1.19.5') < 0 && to.compare('1.20.0') >= 0,
    consequence: 'Helm can upgrade to Rook 1.20 only from 1.19.5 or later.',
    step: 'Go to the last release of 1.19 first.',
  },
  {
    charts: ['velero'],
    applies: (from, to) => from.major <= 5 && to.major > 6,
    consequence:
      'Velero skips several releases, which its makers do not test. Its plugins and its way of copying volumes change.',
    step: 'Keep the old backups until you have restored from one of them, and from a new one, with the new Velero.',
  },
  {
    charts: ['kyverno', 'kyverno-policies'],
    applies: (from, to) => from.compare('3.3.0') < 0 && to.compare('3.3.0') >= 0,
    consequence:
      "Kyverno's values and policies change their shape, and the API server refuses a CRD that drops the version in which it is stored.",
    step: 'Suspend the release, push, save and delete the CRDs of cleanup policies and exceptions, then resume it.',
  },
];

/** The lowest version that a version or a range admits. */
export function lowestOf(text: string | undefined): SemVer | undefined {
  const range = text === undefined ? null : validRange(text.replaceAll(',', ' '), { loose: true });
  return (range && minVersion(range)) || undefined;
}

export function jumpOf(
  chart: string | undefined,
  before: string | undefined,
  after: string | undefined,
): Jump | undefined {
  const [from, to] = [lowestOf(before), lowestOf(after)];
  return from && to && JUMPS.find(({ charts, applies }) => charts.includes(chart ?? '') && applies(from, to));
}
