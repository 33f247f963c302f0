/** Starts the name of the value by which an engine is told that a chart in the tree has changed. */
export const CHART_STAMP = 'flotilla-chart-';

/** A chart's values.yaml without that value, which is no part of the chart. */
export function withoutStampLine(text: string): string {
  return text.replace(new RegExp(`^${CHART_STAMP}\\w+: true\\r?\\n`, 'm'), '');
}
