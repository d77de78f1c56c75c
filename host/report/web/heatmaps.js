// Grids of colour: the scores of every generation, and confusion matrices.

/** `share(column, row)` is from 0 to 1, or null for an empty cell. Row 0 is at the top. */
function heatImage(columns, rows, share) {
  const stops = theme('heat').split(' ');
  const pixels = new ImageData(columns, rows);
  for (let cell = 0; cell < columns * rows; ++cell) {
    const heat = share(cell % columns, Math.floor(cell / columns));
    if (heat !== null) pixels.data.set([...blend(stops, heat), 255], 4 * cell);
  }
  const canvas = element('canvas', {width: columns, height: rows});
  canvas.getContext('2d').putImageData(pixels, 0, 0);
  return canvas;
}

function fillWithImage(pen, {left, top, width, height}, image) {
  pen.imageSmoothingEnabled = false;
  pen.drawImage(image, left, top, width, height);
}

/** An axis along `count` cells, with ticks in their middles. */
const cellAxis = (label, count, name, options = {}) => axis(label, {
  min: -0.5,
  max: count - 0.5,
  grid: {display: false},
  offset: false,
  ticks: {callback: name, precision: 0, includeBounds: false, autoSkipPadding: 10, maxRotation: 60},
  ...options,
});

const tickEveryCell = (scale) => scale.ticks = Array.from({length: scale.max + 0.5}, (_, value) => ({value}));

const cellUnder = ({x, y}, {scales}) => [scales.x.getValueForPixel(x), scales.y.getValueForPixel(y)].map(Math.round);

function scoreMap({generations, counts}, binName, most, choose) {
  const bins = counts[0].length;
  const image = heatImage(generations.length, bins, (column, row) => {
    const count = counts[column][bins - 1 - row];
    return count > 0 ? Math.log1p(count) / Math.log1p(most) : null;
  });
  return plot(
      'Scores by generation',
      () => ({
        type: 'scatter',
        plugins: [backdrop((pen, _, chart) => fillWithImage(pen, chart.chartArea, image))],
        options: {
          scales: {
            x: cellAxis('generation', generations.length, (column) => generations[column]?.toLocaleString('en')),
            y: cellAxis('score', bins, binName),
          },
          onHover: (event, _, chart) =>
              choose(Math.min(Math.max(cellUnder(event, chart)[0], 0), generations.length - 1)),
        },
      }));
}

const scoreBars = (bins, binName, data, [least, most]) => plot(
    'Scores in one generation',
    () => ({
      type: 'bar',
      data: {
        labels: [...Array(bins).keys()],
        datasets: [{label: 'ants', data: data(), backgroundColor: theme('accent'), categoryPercentage: 1}]
      },
      options: {
        plugins: {tooltip: {callbacks: {title: ([{dataIndex}]) => `score ${binName(dataIndex)}`}}},
        scales: {
          x: cellAxis('score', bins, binName),
          y: axis('ants (log scale)', {
            type: 'logarithmic',
            min: Math.min(least, 1) / 2,
            max: 1.5 * most + 1,
            afterBuildTicks: (scale) => scale.ticks =
                [...String(Math.ceil(most))].map((_, power) => ({value: 10 ** power})),
            ticks: {callback: plainNumber},
          }),
        },
      },
    }));

function drawHistograms({binWidth, settings}) {
  const figures = box('grid');
  const caption = element('output');
  const binName = (bin) => binWidth === 1 ? `${bin}` : `${bin * binWidth}–${(bin + 1) * binWidth - 1}`;
  const generation = slider('generation', showGeneration);
  let histogram;
  let bars;

  function showGeneration(column) {
    generation.value = column;
    caption.value = `generation ${plainNumber(histogram.generations[column])}`;
    if (!bars.chart) return;
    bars.chart.data.datasets[0].data = histogram.counts[column];
    bars.chart.update();
  }

  function showSetting(index) {
    histogram = settings[index];
    const {counts} = histogram;
    const [least, most] = extent(counts.flat().filter((count) => count > 0));
    for (const canvas of figures.querySelectorAll('canvas')) Chart.getChart(canvas)?.destroy();
    bars = scoreBars(counts[0].length, binName, () => counts[generation.valueAsNumber], [least, most]);
    const scale =
        box('controls', ...colourScale(theme('heat').split(' '), 'few', `${plainNumber(most)} (ants, log scale)`));
    figures.replaceChildren(
        card('Every generation', histogram.name, scoreMap(histogram, binName, most, showGeneration), scale),
        card('One generation', '', bars, box('controls', generation, caption)));
    generation.max = counts.length - 1;
    showGeneration(counts.length - 1);
  }

  showSetting(0);
  const setting = chooser('setting', settings.map(({name}) => name), showSetting);
  return box('', setting && box('controls', setting), figures);
}

function writeCounts(pen, {x, y}, counts, share) {
  Object.assign(pen, {textAlign: 'center', textBaseline: 'middle', font: `13px ${Chart.defaults.font.family}`});
  counts.forEach((row, truth) => row.forEach((count, predicted) => {
    pen.fillStyle = theme(count === 0 ? 'faint' : share(predicted, truth) > 0.7 ? 'card' : 'ink');
    pen.fillText(count === 0 ? '·' : plainNumber(count), x.getPixelForValue(predicted), y.getPixelForValue(truth));
  }));
}

function drawConfusion({name, classes, counts}) {
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  const totals = counts.map(sum);
  const known = counts[0].length;
  const share = (predicted, truth) => counts[truth][predicted] > 0 ? counts[truth][predicted] / totals[truth] : null;
  // A single mistake must still show.
  const image = heatImage(known, classes.length, (...cell) => share(...cell) && 0.1 + 0.9 * share(...cell));
  const label = (index) => shortened(classes[index], 16);
  const readout = element('p', {className: 'note'}, 'Point at a cell to read it.');
  const onHover = (event, _, chart) => {
    const [predicted, truth] = cellUnder(event, chart);
    const count = counts[truth]?.[predicted];
    if (count === undefined) return;
    readout.textContent =
        `${count} of ${totals[truth]} signals of ${classes[truth]} were labelled ${classes[predicted]}`;
  };
  const paint = (pen, scales, chart) => {
    fillWithImage(pen, chart.chartArea, image);
    if (classes.length <= 16) writeCounts(pen, scales, counts, share);
  };
  const scales = {
    x: cellAxis('predicted class', known, label, {afterBuildTicks: tickEveryCell}),
    y: cellAxis('true class', classes.length, label, {afterBuildTicks: tickEveryCell, reverse: true}),
  };
  const matrix = plot(
      name, () => ({type: 'scatter', plugins: [backdrop(paint)], options: {scales, onHover}}),
      classes.length > 6 ? 'plot tall' : 'plot');
  const right = sum(counts.map((row, truth) => row[truth] ?? 0));
  return card(name, `${plainNumber(right)} of ${plainNumber(sum(totals))} right`, matrix, readout);
}

const drawConfusions = ({matrices}) => box('grid', ...matrices.map(drawConfusion));
