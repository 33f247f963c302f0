import { type ChartFacts, parseImage, type RepositoryChart, type StringMap } from '../addon';
import generated from './chart-records.json';

/** What `npm run charts:record` saw a chart render with our values. */
export interface ChartRecord {
  /** By Service and port name, as `<Service's port>:<pods' port>`. The second is absent where an operator makes the pods. */
  readonly ports?: Readonly<Record<string, StringMap>>;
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

/** A new chart has to be synthesized once before it can be recorded. */
const NOT_YET_RECORDED = '80:80';

function portOf(side: 0 | 1, chart: RepositoryChart, service: string, name: string | undefined): number {
  const ports = recordOf(chart).ports?.[service] ?? {};
  const pair = chart.name in RECORDS ? ports[name ?? Object.keys(ports)[0] ?? ''] : NOT_YET_RECORDED;
  const port = pair?.split(':')[side];
  if (!port)
    throw new Error(`the record of chart ${chart.name} has no port ${name ?? 'at all'} for Service ${service}`);
  return Number(port);
}

/** The port at which a chart's Service is called: the one of that name, or its first. */
export function servicePort(chart: RepositoryChart, service: string, name?: string): number {
  return portOf(0, chart, service, name);
}

/** The pods' port behind that one, which is what a network policy names. */
export function podPort(chart: RepositoryChart, service: string, name?: string): number {
  return portOf(1, chart, service, name);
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
