// Programs' graphs, and signals with the ranges that the programs read.

const MOST_BARS = 6;
const BAR_HEIGHT = 13;

function programCard({title, detail, svg}) {
  const graph = picture(svg);
  const figure = card(capitalised(title), detail, box('drawing', graph));
  figure.classList.toggle('wide', parseFloat(graph.getAttribute('width')) > 700);
  return figure;
}

function drawPrograms({programs, scale}) {
  const gallery = box('grid dense');
  const more = element('button', {className: 'more', onclick: () => show(24)}, 'Show more');

  function show(count) {
    const shown = gallery.childElementCount;
    gallery.append(...programs.slice(shown, shown + count).map(programCard));
    more.hidden = gallery.childElementCount === programs.length;
  }

  show(programs.length <= 48 ? 48 : 12);
  const key = scale.length > 0 ? box('controls', ...colourScale(scale, 'credit 0', '1')) : null;
  return box('', key, gallery, more);
}

/** Darker where more credit reads. */
function shadeRanges(pen, x, {top, height}, ranges) {
  const changes = ranges.flatMap(({first, last, credit}) => [[first, credit + 0.01], [last + 1, -credit - 0.01]]);
  changes.sort(([a], [b]) => a - b);
  let level = 0;
  const levels = changes.map(([, change]) => level += change);
  const [, highest] = extent(levels.filter((_, index) => changes[index + 1]?.[0] > changes[index][0]));
  const pixel = (index) => Math.round(x.getPixelForValue(changes[index][0] - 0.5));
  for (let index = 0; index + 1 < changes.length; ++index) {
    pen.fillStyle = faded('#e69f00', Math.max(0.3 * levels[index] / highest, 0));
    pen.fillRect(pixel(index), top, pixel(index + 1) - pixel(index), height);
  }
}

/** A bar above the axes for each of the ranges with the most credit. */
function drawRangeBars({ctx: pen, scales: {x}, chartArea}, ranges, nameOf) {
  const best = [...ranges].sort((a, b) => b.credit - a.credit).slice(0, MOST_BARS);
  pen.save();
  Object.assign(pen, {font: `10px ${Chart.defaults.font.family}`, textBaseline: 'middle', textAlign: 'left'});
  best.forEach((range, row) => {
    const [left, right] = [range.first, range.last].map((at) => x.getPixelForValue(at));
    const top = chartArea.top - 3 - BAR_HEIGHT * (best.length - row);
    pen.fillStyle = faded('#e69f00', 0.45);
    pen.fillRect(left - 1.5, top, right - left + 3, BAR_HEIGHT - 2);
    const room = pen.measureText(nameOf(range)).width + 4;
    pen.fillStyle = theme('ink');
    pen.fillText(nameOf(range), left + room > chartArea.right ? left - room : left + 3, top + BAR_HEIGHT / 2 - 1);
  });
  pen.restore();
}

function exampleConfiguration({signals}, [min, max], ranges, nameOf) {
  const datasets = signals.map((signal, index) => ({
                                 data: pointsOf(signal),
                                 borderColor: index === 0 ? theme('accent') : faded(theme('faint'), 0.45),
                                 borderWidth: index === 0 ? 1.8 : 1,
                                 pointRadius: signal.x.length === 1 ? 3 : 0,
                               }));
  return {
    type: 'line',
    data: {datasets},
    plugins: [
      backdrop((pen, {x}, chart) => shadeRanges(pen, x, chart.chartArea, ranges())),
      {id: 'bars', afterDraw: (chart) => drawRangeBars(chart, ranges(), nameOf)},
    ],
    options: {
      events: [],
      layout: {padding: {top: MOST_BARS * BAR_HEIGHT + 4}},
      scales: {
        x: axis('sample', {
          min: 0,
          max: Math.max(...signals.map(({x}) => x.at(-1)), 1),
          ticks: {precision: 0, maxTicksLimit: 8, maxRotation: 0, includeBounds: false}
        }),
        y: axis('value', {min, max, ticks: {maxTicksLimit: 7, includeBounds: false}}),
      },
    },
  };
}

function drawExamples({programs, examples}) {
  const channels = [...new Set(examples.map(({channel}) => channel))];
  const figures = box('grid narrow');
  const more = element('button', {className: 'more', onclick: () => showMore()}, 'Show more');
  const nameOf = (range) => `${programs[range.program].split(',')[0]} ${range.name}`;
  let program = -1;
  let panels;

  function showMore() {
    const range = extent(panels.flatMap(({signals}) => signals.flatMap(({y}) => y)));
    const shown = figures.childElementCount;
    for (const example of panels.slice(shown, shown + 24)) {
      const ranges = () => example.ranges.filter((read) => program < 0 || read.program === program);
      const title = `Class ${example.label}`;
      figures.append(
          card(title, '', plot(title, () => exampleConfiguration(example, range, ranges, nameOf), 'plot signal')));
    }
    more.hidden = figures.childElementCount === panels.length;
  }

  function showChannel(index) {
    panels = examples.filter(({channel}) => channel === channels[index]);
    for (const canvas of figures.querySelectorAll('canvas')) Chart.getChart(canvas)?.destroy();
    figures.replaceChildren();
    showMore();
  }

  function showProgram(index) {
    program = index - 1;
    for (const holder of figures.querySelectorAll('.plot')) holder.chart?.draw();
  }

  showChannel(0);
  const controls = box(
      'controls', chooser('program', ['all programs', ...programs.map((title) => shortened(title, 60))], showProgram),
      chooser('channel', channels.map((channel) => `channel ${channel}`), showChannel));
  return box('', controls, figures, more);
}
