import type { ClusterModel } from '../kernel/model';

/** A cluster's local charts, by path in its folder. */
export function localChartFiles({ localCharts }: ClusterModel): Map<string, string | Uint8Array> {
  const files = new Map<string, string | Uint8Array>();
  for (const [name, chart] of localCharts) {
    for (const [path, content] of chart) files.set(`charts/${name}/${path}`, content);
  }
  // Repositories of charts ignore `charts/` and `*.tgz`.
  if (files.size > 0) files.set('.gitignore', '!/charts/\n!/charts/**\n');
  return files;
}
