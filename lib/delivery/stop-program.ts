import { ConfigError, type Diagnostic } from '../base/diagnostics';

/** Throws the errors. If nothing catches them, the program ends with their text and status 1, and with no stack trace. */
export function stopProgram(errors: readonly Diagnostic[]): never {
  const error = new ConfigError(errors);
  const onUncaught = (thrown: unknown): void => {
    console.error(thrown === error ? error.message : thrown);
    process.exit(1);
  };
  process.once('uncaughtException', onUncaught);
  // Node reports an uncaught error before it runs this.
  setImmediate(() => process.off('uncaughtException', onUncaught));
  throw error;
}
