import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupOf } from '../kernel/kubernetes';
import { isKubernetesGroup, isServed, LIFETIMES, minorOf } from './api/lifecycle';
import { SCHEMAS_MINOR } from './api/schema';
import type { LocalChart } from './chart-files';
import type { ContentCache } from './content-cache';
import { remembering } from './remember';

const API_TEST = /(?<=APIVersions\.Has\s+")[^"]+(?=")/g;

/** The built-in APIs of a version of Kubernetes, as charts ask for them: `group/version`, and that with each kind. */
export function builtInApis(kubernetesVersion: string | undefined): string[] {
  const served = LIFETIMES.filter((one) => isServed(one, minorOf(kubernetesVersion) ?? SCHEMAS_MINOR));
  return [...new Set(served.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]))];
}

// In two steps, since a pattern that starts with a lookbehind is slow on megabytes of CRDs.
const testedApis = remembering((chart: LocalChart): string[] => [
  ...new Set(
    chart.templates
      .match(/APIVersions\.Has\s+"[^"]+"/g)
      ?.join()
      .match(API_TEST),
  ),
]);

/**
 * The chart's path or, if it tests for a built-in API that the cluster lacks, that of a copy in which the test fails.
 * `helm template` says yes to every version that Kubernetes ever had, and no flag takes one away.
 */
export async function chartFor(chart: LocalChart, served: readonly string[], cache: ContentCache): Promise<string> {
  const isAbsent = (api: string): boolean =>
    api.split('/').length === 2 && isKubernetesGroup(groupOf({ apiVersion: api })) && !served.includes(api);
  const absent = testedApis(chart).filter(isAbsent);
  if (absent.length === 0) return chart.path;
  return cache.folder(['chart without', chart.digest, absent], async (folder) => {
    for (const [name, content] of chart.files) {
      // An archive may name any path.
      if (name.split(/[\\/]/).includes('..')) continue;
      const path = join(folder, name);
      const edit = (api: string): string => (absent.includes(api) ? `absent/${api}` : api);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content.includes('APIVersions.Has') ? content.toString().replace(API_TEST, edit) : content);
    }
  });
}
