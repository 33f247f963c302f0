import type { Reporter } from '../base/diagnostics';
import { didYouMean } from '../base/suggest';
import type { ClusterModel } from '../kernel/model';

/** Finds the names in `charts` that no cluster installs. One cluster cannot tell, as its layers are shared with others. */
export class UnusedCharts {
  private readonly named = new Map<string, Reporter>();
  private readonly installed = new Set<string>();

  add({ chartsNamed, releases, report }: ClusterModel): void {
    for (const name of chartsNamed) if (!this.named.has(name)) this.named.set(name, report.at('charts', name));
    for (const { chart, version } of releases) if (version !== undefined) this.installed.add(chart);
  }

  report(to: Reporter): void {
    for (const [name, place] of this.named) {
      if (this.installed.has(name)) continue;
      place
        .into((diagnostic) => to.forward(diagnostic))
        .warn('no cluster installs a chart of this name', didYouMean(name, this.installed) ?? 'remove it');
    }
  }
}
