import { type ChartFacts, parseImage, type RepositoryChart } from '../addon';
import generated from './chart-records.json';

/** What `npm run charts:record` saw a chart render with our values. */
export interface ChartRecord {
  /** The groups of its CRDs. */
  readonly provides?: readonly string[];
  /** The CRDs that are templates. */
  readonly templatedCrds?: readonly string[];
  /** Without CRDs. Absent if its releases differ. */
  readonly renders?: ChartFacts['renders'];
  /** By repository. */
  readonly tags?: Readonly<Record<string, string>>;
}

const RECORDS: Readonly<Record<string, Readonly<Record<string, ChartRecord>>>> = generated;

/** A version that has just been raised gets the record of another, so that it can be synthesized and then recorded. */
function recordOf({ name, version = '' }: RepositoryChart): ChartRecord {
  const versions = RECORDS[name] ?? {};
  return versions[version] ?? Object.values(versions).at(-1) ?? {};
}

/** Completes what a component says of its chart: its APIs, CRDs and objects, and the tag of each image that has none. */
export function recorded(chart: RepositoryChart, facts: ChartFacts = {}): ChartFacts {
  const { provides, templatedCrds, renders, tags = {} } = recordOf(chart);
  const images = facts.images?.map((one) => {
    const { repository, tag } = parseImage(one.image);
    return tag === undefined && tags[repository] ? { ...one, image: `${repository}:${tags[repository]}` } : one;
  });
  return { provides, templatesCrds: templatedCrds && true, renders, ...facts, images };
}

/** The recorded objects of a chart whose CRDs users' patches are to reach too. */
export function objectsAndCrds(chart: RepositoryChart): ChartFacts['renders'] {
  const { renders, templatedCrds } = recordOf(chart);
  return { ...renders, CustomResourceDefinition: templatedCrds };
}

/** For a release whose chart's dashboards are off, though they are recorded. `others` replaces what else goes with them. */
export function withoutDashboards(facts: ChartFacts, others?: ChartFacts['renders']): ChartFacts {
  const ConfigMap = facts.renders?.ConfigMap?.filter((name) => !DASHBOARD_NAME.test(name));
  return { ...facts, renders: { ...facts.renders, ConfigMap, ...others } };
}

const DASHBOARD_NAME = /dashboard|grafana|^hubble-.+-(namespace|workload)$/;
