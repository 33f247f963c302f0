/** What one YAML text may hold. */
export const YAML_LIMITS = {
  bytes: 16 * 1024 * 1024,
  /** Maps and lists inside each other. */
  nesting: 100,
  /** Values that aliases add, counting every 100 characters of text as one more. */
  aliasedValues: 200_000,
} as const;
