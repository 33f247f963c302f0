import { isGoDuration, isPrometheusDuration, type Reporter } from '../../addon';

const HOURS: Readonly<Record<string, number>> = { y: 365 * 24, w: 7 * 24, d: 24, h: 1 };

/** Tempo parses durations as Go does, which knows no days. */
export function tempoDuration(text: string): string {
  if (isGoDuration(text)) return text;
  let hours = 0;
  const rest = text.replace(/(\d+)([ywdh])/g, (_, count: string, unit: string) => {
    hours += Number(count) * (HOURS[unit] ?? 0);
    return '';
  });
  return `${hours}h${rest}`;
}

export function checkTempoRetention(text: string | undefined, report: Reporter): void {
  if (text === undefined) return;
  if (!isGoDuration(text) && !isPrometheusDuration(text)) {
    report.error(`must be a duration such as 720h or 30d, not "${text}"`);
  } else if (text.startsWith('-') || !/[1-9]/.test(text)) {
    report.error(
      'must be above zero, or Tempo would delete every trace',
      'give a long time, such as 3650d, to keep them',
    );
  }
}
