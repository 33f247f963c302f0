/** Whether Go's `time.ParseDuration` takes the text. It has no days. */
export function isGoDuration(text: string): boolean {
  return /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/.test(text);
}

/** Whether Prometheus takes the text as a duration: whole numbers, the largest unit first. */
export function isPrometheusDuration(text: string): boolean {
  return text !== '' && /^(0|(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?)$/.test(text);
}
