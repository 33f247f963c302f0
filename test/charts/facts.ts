// The part of the records that ships, for lib/components/recorded.ts.
import { parseImage } from '../../lib/kernel/images';

const distinct = (items: any[]) => [...new Set(items)].sort();
const unlessEmpty = <T extends object>(value: T) => (Object.keys(value).length > 0 ? value : undefined);

const portsByName = (ports: any[]) =>
  Object.fromEntries(
    ports.map(({ name = '', port, targetPort }) => [
      name,
      typeof targetPort === 'number' ? `${port}:${targetPort}` : `${port}`,
    ]),
  );

function factsOf(objects: any[]) {
  const crds = objects.filter(({ kind }) => kind === 'CustomResourceDefinition');
  const templates = objects.filter((one) => one.step === undefined && !crds.includes(one));
  const renders = distinct(objects.map(({ of }) => of)).map((release) => {
    const own = templates.filter(({ of }) => of === release);
    const namesOf = (kind: string) => distinct(own.filter((one) => one.kind === kind).map(({ name }) => name));
    return JSON.stringify(
      Object.fromEntries(distinct(own.map(({ kind }) => kind)).map((kind) => [kind, namesOf(kind)])),
    );
  });
  const images = distinct(objects.flatMap((one) => one.images ?? [])).map(parseImage);
  const services = templates.filter(({ ports }) => ports);
  return {
    ports: unlessEmpty(Object.fromEntries(services.map(({ name, ports }) => [name, portsByName(ports)]))),
    provides: unlessEmpty(distinct(crds.map(({ defines }) => defines.split('/')[0]))),
    templatedCrds: unlessEmpty(distinct(crds.filter(({ step }) => step === undefined).map(({ name }) => name))),
    renders: distinct(renders).length === 1 ? JSON.parse(renders[0]!) : undefined,
    tags: unlessEmpty(
      Object.fromEntries(images.filter(({ tag }) => tag).map(({ repository, tag }) => [repository, tag])),
    ),
  };
}

/** `objectsOf` gives the lines of a chart's record. */
export function factsText(charts: readonly { name: string; version: string }[], objectsOf: (chart) => any[]): string {
  const facts: Record<string, object> = {};
  for (const chart of charts) facts[chart.name] = { ...facts[chart.name], [chart.version]: factsOf(objectsOf(chart)) };
  return `${JSON.stringify(facts, undefined, 2)}\n`;
}
