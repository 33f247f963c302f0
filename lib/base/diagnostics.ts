/** Where a value sits in props: `['modules', 'ingress', 'nginx', 'type']`. */
export type FieldPath = readonly (string | number)[];

/**
 * An advisory reports an outside fact, such as a retired chart, not a problem with the input, so `--strict` allows it.
 */
export type Severity = 'error' | 'warning' | 'advisory';

/** One thing the user must know. It never holds a secret value. */
export interface Diagnostic {
  readonly severity: Severity;
  /** What is wrong and what is allowed. */
  readonly message: string;
  /** What to do about it. */
  readonly fix?: string;
  readonly cluster?: string;
  /** `file:line`, a layer's name or a construct path. */
  readonly source?: string;
  /** The field as the user wrote it. */
  readonly field?: string;
}

/** Says where the user wrote the value at a path. */
export type Locator = (path: FieldPath) => Pick<Diagnostic, 'cluster' | 'source' | 'field'>;

/** Reports problems with the value at one path of the input. */
export class Reporter {
  constructor(
    private readonly sink: (diagnostic: Diagnostic) => void,
    private readonly locator: Locator = (path) => ({ field: formatPath(path) }),
    readonly path: FieldPath = [],
    private readonly prefix: FieldPath = [],
  ) {}

  /** The reporter for a field below this one. */
  at(...steps: FieldPath): Reporter {
    return new Reporter(this.sink, this.locator, [...this.path, ...steps], this.prefix);
  }

  /** The same field, with its diagnostics sent elsewhere. */
  into(sink: (diagnostic: Diagnostic) => void): Reporter {
    return new Reporter(sink, this.locator, this.path, this.prefix);
  }

  /** The reporter for another input, whose diagnostics go where these do. `prefix` is for `recordedField`. */
  locatedBy(locator: Locator, prefix?: FieldPath): Reporter {
    return new Reporter(this.sink, locator, [], prefix);
  }

  /** The field's name for a stored record. It is the same whether props were given to a construct or to its cluster. */
  get recordedField(): string | undefined {
    return (this.prefix.length > 0 ? formatPath([...this.prefix, ...this.path]) : this.locate().field) || undefined;
  }

  /** Where the user wrote this field. */
  locate(): ReturnType<Locator> {
    return this.locator(this.path);
  }

  error(message: string, fix?: string): void {
    this.sink({ severity: 'error', message, fix, ...this.locate() });
  }

  warn(message: string, fix?: string): void {
    this.sink({ severity: 'warning', message, fix, ...this.locate() });
  }

  advise(message: string, fix?: string): void {
    this.sink({ severity: 'advisory', message, fix });
  }

  /** Passes on a diagnostic that already says where it belongs. */
  forward(diagnostic: Diagnostic): void {
    this.sink(diagnostic);
  }
}

/** Discards every diagnostic. Use it where problems are reported elsewhere, or do not matter. */
export const SILENT = new Reporter(() => {});

const CONFIG_ERROR = Symbol.for('cdk8s-flotilla.ConfigError');

/** Bad input, with everything that is wrong with it. */
export class ConfigError extends Error {
  /** Also true of an error from another installed copy of this package. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && CONFIG_ERROR in value;
  }

  override readonly name = 'ConfigError';

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(formatDiagnostics(diagnostics));
    Object.defineProperty(this, CONFIG_ERROR, { value: true });
  }
}

export function isError(diagnostic: Diagnostic): boolean {
  return diagnostic.severity === 'error';
}

/** Runs checks to their end, passes on what they report, and says whether none of it was an error. */
export function passes(report: Reporter, checks: (report: Reporter) => void): boolean {
  let passed = true;
  checks(
    report.into((diagnostic) => {
      if (isError(diagnostic)) passed = false;
      report.forward(diagnostic);
    }),
  );
  return passed;
}

export function formatPath(path: FieldPath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step)).join('');
}

const SEVERITY_ORDER: readonly Severity[] = ['advisory', 'warning', 'error'];
const CLUSTERS_NAMED = 3;

/** The text for standard error. What several clusters share prints once, and errors come last, where they are seen. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): string {
  const groups = new Map<string, { first: Diagnostic; clusters: Set<string> }>();
  for (const diagnostic of diagnostics) {
    const { severity, source, field, message, fix, cluster } = diagnostic;
    const key = JSON.stringify([severity, source, field, message, fix]);
    const group = groups.get(key) ?? { first: diagnostic, clusters: new Set<string>() };
    if (cluster !== undefined) group.clusters.add(cluster);
    groups.set(key, group);
  }
  return [...groups.values()]
    .sort((a, b) => SEVERITY_ORDER.indexOf(a.first.severity) - SEVERITY_ORDER.indexOf(b.first.severity))
    .map(({ first, clusters }) => {
      const parts = [first.severity, nameClusters([...clusters]), first.source, first.field, first.message];
      return parts.filter(Boolean).join(': ') + (first.fix ? `\n  fix: ${first.fix}` : '');
    })
    .join('\n');
}

function nameClusters(names: readonly string[]): string | undefined {
  if (names.length <= 1) return names[0] && `cluster ${names[0]}`;
  const more = names.length > CLUSTERS_NAMED ? ', ...' : '';
  return `${names.length} clusters (${names.slice(0, CLUSTERS_NAMED).join(', ')}${more})`;
}
