// The figures as Markdown, and as a plot.

const seconds = (value) => (value < 10 ? value.toFixed(2) : value.toFixed(1));
const row = (cells) => `| ${cells.join(' | ')} |`;

export function figuresTable(rows, sizes) {
  const cell = (run) => (run ? `${seconds(run.cpu)} s, ${Math.round(run.mebibytes)} MiB` : '');
  return [
    row(['Clusters', ...sizes.map((size) => size.toLocaleString('en'))]),
    row(Array(sizes.length + 1).fill('---')),
    ...rows.map(({ name, runs }) => row([name, ...sizes.map((size) => cell(runs[size]))])),
  ].join('\n');
}

/** Each target that the measured sizes can decide, for each of our two ways in. */
export function targetsTable(rows, bare) {
  const at = (name, size) => rows.find((one) => one.name.startsWith(name))?.runs[size];
  const peers = rows.filter(({ role }) => role === 'peer').map(({ runs }) => runs[100]?.cpu);
  const targets = [
    ['100 clusters, against the fastest peer', 0.2, (runs) => runs[100]?.cpu / Math.min(...peers)],
    ['100 clusters, against kustomize', 0.1, (runs) => runs[100]?.cpu / at('kustomize', 100)?.cpu],
    ['1,000 clusters, against 100', 10, (runs) => runs[1000]?.cpu / runs[100]?.cpu],
    ['1,000 clusters, in MiB', 250, (runs) => runs[1000]?.mebibytes],
    ["One cluster, against `require('cdk8s')`", 4, (runs) => runs[1]?.cpu / bare.cpu],
    ['`diff` of 1,000 clusters, against their synth', 1, (runs) => at('flotilla diff', 1000)?.cpu / runs[1000]?.cpu],
  ];
  const ours = rows.filter(({ role }) => role === 'ours');
  const verdict = (value, limit) =>
    value > 0 ? `${Number(value.toPrecision(3))}${value <= limit ? '' : ' (missed)'}` : 'not measured';
  return [
    row(['Target', 'At most', ...ours.map(({ name }) => name)]),
    row(Array(ours.length + 2).fill('---')),
    ...targets.map(([name, limit, value]) =>
      row([name, limit, ...ours.map(({ runs }) => verdict(value(runs), limit))]),
    ),
  ].join('\n');
}

const COLOURS = ['#0072b2', '#56b4e9', '#d55e00', '#cc79a7', '#e69f00', '#777777'];

/** CPU time by the number of clusters, both on logarithmic axes. */
export function plot(rows, sizes) {
  const x = (size) => 70 + Math.log10(size) * 140;
  const y = (cpu) => Math.round(300 - (Math.log10(cpu) + 2) * 56);
  const text = (left, top, words, anchor, fill = '#333') =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}" fill="${fill}">${words}</text>`;
  const grid = [0.01, 0.1, 1, 10, 100, 1000].map(
    (cpu) => `<path d="M70 ${y(cpu)}H490" stroke="#ddd"/>${text(62, y(cpu) + 4, `${cpu} s`, 'end')}`,
  );
  const lines = rows.map(({ name, role, runs }, index) => {
    const points = sizes.map((size) => `${x(size)},${y(runs[size].cpu)}`).join(' ');
    const style = `fill="none" stroke="${COLOURS[index]}" stroke-width="2"${role === 'floor' ? ' stroke-dasharray="4"' : ''}`;
    return `<polyline points="${points}" ${style}/>${text(505, 40 + index * 22, name, 'start', COLOURS[index])}`;
  });
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 350" font-family="sans-serif" font-size="13">',
    '<title>CPU time by the number of clusters</title><rect width="680" height="350" fill="#fff"/>',
    ...grid,
    ...sizes.map((size) => text(x(size), 320, size, 'middle')),
    text(280, 342, 'CPU time by the number of clusters', 'middle'),
    ...lines,
    '</svg>\n',
  ].join('\n');
}
