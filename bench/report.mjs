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

/** Each target, with the two figures whose ratio it is. */
export function targetsTable(rows, { review, inputs, flux }) {
  const at = (name, size) => rows.find((one) => one.name.startsWith(name))?.runs[size];
  const peers = rows.filter(({ role }) => role === 'peer').map(({ runs }) => runs[100]?.cpu);
  const ours = (size) => at('Flotilla, TypeScript', size);
  const pullRequest = review.pullRequest?.reduce((sum, step) => sum + step);
  const targets = [
    ['Commit to Ready under Flux, with 1,000 clusters against 1', 3, flux[1000], flux[1]],
    ['`verify` of one cluster, against `helm template`', 1.5, review.one, review.peer],
    ['`verify` of 100 clusters, against the same', 0.15, review.hundred, review.peer * 100],
    ['The same with a warm cache', 0.01, review.warm, review.peer * 100],
    ['A pull request to one of 1,000 clusters, against a synth', 3, pullRequest, review.synth],
    ['Synth of 100 clusters, against the fastest peer', 0.33, ours(100)?.cpu, Math.min(...peers)],
    ['Synth of one cluster, against stock cdk8s', 1.1, ours(1)?.cpu, at('stock', 1)?.cpu],
    ['500 Helm plugin releases, against 50', 10, inputs.many?.cpu, inputs.few?.cpu],
    ['Peak MiB for each MiB of a values file', 60, inputs.large?.mebibytes - inputs.small?.mebibytes, 9],
    ['Peak MiB for 1,000 clusters', 250, Math.max(ours(1000)?.mebibytes, at('Flotilla, furyctl', 1000)?.mebibytes), 1],
  ];
  const round = (value) => Number(value.toPrecision(3));
  const verdict = (limit, a, b) =>
    a / b > 0
      ? [`${round(a / b)}${a / b <= limit ? '' : ', missed'}`, `${round(a)} / ${round(b)}`]
      : ['not measured', ''];
  return [
    row(['Target', 'At most', 'Measured', 'From']),
    row(Array(4).fill('---')),
    ...targets.map(([name, limit, a, b]) => row([name, limit, ...verdict(limit, a, b)])),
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
    const points = sizes
      .filter((size) => runs[size])
      .map((size) => `${x(size)},${y(runs[size].cpu)}`)
      .join(' ');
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
