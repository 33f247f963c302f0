import { parse } from 'yaml';
import { ClusterChart, type ClusterChartProps, type FleetAppProps } from '../../lib';
import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthOne } from '../../lib/testing';

export const ARGO = { delivery: 'argo-cd', gitUrl: 'https://git.example.com/platform.git', gitPath: 'dist' } as const;

/** A cluster named `prod`, delivered by Argo CD, in memory. */
export function deliverByArgo(props: ClusterChartProps, add?: (chart: ClusterChart) => void, flags?: FleetAppProps) {
  const cluster = synthOne(
    'prod',
    (app) => {
      const chart = new ClusterChart(app, 'prod', props);
      add?.(chart);
    },
    { ...ARGO, ...flags },
  );
  const text = (path: string) => String(cluster.files.get(`prod/${path}`));
  return {
    cluster,
    text,
    yaml: (path: string) => parse(text(path)),
    application: (id: string) => parse(text(`applications/${id}.yaml`)),
    ids: [...cluster.files.keys()].flatMap((path) => /\/applications\/(.*)\.yaml$/.exec(path)?.[1] ?? []).sort(),
    warnings: formatDiagnostics(cluster.warnings),
  };
}

/** A chart of a user's, with one template. */
export function localChart(name: string, template: string, more: Record<string, string> = {}) {
  const files = {
    'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
    'templates/all.yaml': template,
    ...more,
  };
  return { name, files: new Map(Object.entries(files)) };
}
