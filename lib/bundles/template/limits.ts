/** What one rendering of a bundle's values may take. */
export const TEMPLATE_LIMITS = {
  /** Of the template, of its output, and of any text or list that a function makes. */
  size: 1024 * 1024,
  /** Blocks and brackets inside each other, and likewise lists and maps. */
  depth: 100,
  /** In scope at one place. */
  variables: 1000,
  /** Turns of all `range` loops together. */
  iterations: 100_000,
  /** Operands, and the items and tens of characters that pass through functions or are printed. */
  work: 5_000_000,
} as const;

/** A template that cannot be parsed or run. The message quotes names, never data, which may be secret. */
export class TemplateError extends Error {
  override readonly name = 'TemplateError';

  constructor(
    message: string,
    readonly fix?: string,
    /** Where in the template the action starts. */
    public offset?: number,
  ) {
    super(message);
  }
}

export function checkSize(size: number | bigint): void {
  if (size > TEMPLATE_LIMITS.size) throw new TemplateError('makes a text or a list of more than 1 MiB');
}
