/** Whether Go's `time.ParseDuration` takes the text. It has no days. */
export function isGoDuration(text: string): boolean {
  return /^[-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/.test(text);
}

/** Whether Prometheus takes the text as a duration: whole numbers, the largest unit first. */
export function isPrometheusDuration(text: string): boolean {
  return text !== '' && /^(0|(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?)$/.test(text);
}

const SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 1e-3 };

/** The length of a Go duration, in whole seconds and rounded up. */
export function secondsOf(duration: string): number {
  const parts = [...duration.matchAll(/([\d.]+)([^\d.]+)/g)];
  return Math.ceil(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0));
}
