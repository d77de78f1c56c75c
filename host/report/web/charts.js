// Curves in their bands, and points with their error bars.

function styleCharts() {
  Object.assign(Chart.defaults, {color: theme('faint'), borderColor: theme('line'), animation: false, locale: 'en'});
  Chart.defaults.maintainAspectRatio = false;
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.plugins.legend.display = false;
}

const axis = (text, options = {}) => ({type: 'linear', title: {display: true, text}, ...options});

/** A place for a chart. `configure` is called when it nears the screen; from then on `chart` is the chart. */
function plot(label, configure, className = 'plot') {
  const canvas = element('canvas', {role: 'img', ariaLabel: label});
  const holder = box(className, canvas);
  whenNear(holder, () => holder.chart = new Chart(canvas, configure()));
  return holder;
}

/** A plugin that draws under the data, within the axes. */
const backdrop = (draw) => ({
  id: 'backdrop',
  beforeDatasetsDraw(chart) {
    Chart.helpers.clipArea(chart.ctx, chart.chartArea);
    draw(chart.ctx, chart.scales, chart);
    Chart.helpers.unclipArea(chart.ctx);
  },
});

const pointsOf = ({x, y, low, high}) =>
    x.map((at, index) => ({x: at, y: y[index], low: low[index], high: high[index]}));
const hasInterval = (point) => Number.isFinite(point.low);

function drawBand(pen, {x, y}, points, colour, alpha) {
  pen.beginPath();
  for (const point of points) pen.lineTo(x.getPixelForValue(point.x), y.getPixelForValue(point.high));
  for (const point of [...points].reverse()) pen.lineTo(x.getPixelForValue(point.x), y.getPixelForValue(point.low));
  pen.fillStyle = faded(colour, alpha);
  pen.fill();
}

function drawErrorBars(pen, {x, y}, points, colour) {
  pen.fillStyle = colour;
  for (const point of points) {
    const [at, top, bottom] =
        [x.getPixelForValue(point.x), y.getPixelForValue(point.high), y.getPixelForValue(point.low)];
    pen.fillRect(at - 0.75, top, 1.5, bottom - top);
    for (const end of [top, bottom]) pen.fillRect(at - 4, end - 0.75, 8, 1.5);
  }
}

const intervals = (discrete) => backdrop((pen, scales, chart) => {
  const {datasets} = chart.data;
  for (const [index, {data, borderColor}] of datasets.entries()) {
    if (!chart.isDatasetVisible(index)) continue;
    const alpha = Math.min(0.18, 1.5 / datasets.length);
    (discrete ? drawErrorBars : drawBand)(pen, scales, data.filter(hasInterval), borderColor, alpha);
  }
});

function extent(values) {
  const finite = values.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

function xAxis({xLabel, series, categories, discrete}) {
  if (categories.length > 0) {
    return axis(xLabel, {
      min: -0.5,
      max: categories.length - 0.5,
      afterBuildTicks: (scale) => scale.ticks = categories.map((_, value) => ({value})),
      ticks: {callback: (value) => shortened(categories[value], 24)},
    });
  }
  const values = [...new Set(series.flatMap(({x}) => x))].sort((a, b) => a - b);
  const [least, most] = [values[0], values.at(-1)];
  const ticks = {
    precision: values.every(Number.isInteger) ? 0 : undefined,
    maxTicksLimit: 11,
    maxRotation: 0,
    includeBounds: false
  };
  if (!discrete && least < most) return axis(xLabel, {min: least, max: most, ticks});
  // A sweep whose values crowd at the low end is spread out by a logarithmic axis.
  if (least <= 0 || most < 16 * least || values[values.length >> 1] > most / 3) {
    const margin = (most - least) / 25 || 1;
    return axis(xLabel, {min: least - margin, max: most + margin, ticks});
  }
  return axis(`${xLabel} (log scale)`, {
    type: 'logarithmic',
    min: least / 1.15,
    max: most * 1.15,
    afterBuildTicks: (scale) => scale.ticks = values.map((value) => ({value})),
    ticks: {callback: plainNumber, maxRotation: 0},
  });
}

function chartConfiguration(chart, hidden, hasKey) {
  const {series, discrete, categories, yLabel} = chart;
  const colours = seriesColours(series.length);
  const isShare = /accuracy|success rate/.test(yLabel);
  const yText = isShare ? (value) => `${plainNumber(100 * value)}%` : plainNumber;
  const [lowest, highest] = extent(series.flatMap(({y, low, high}) => [...y, ...low, ...high]));
  const describe = ({raw, dataset}) => `${dataset.label || yLabel}: ${yText(raw.y)}` +
      (hasInterval(raw) ? ` (${yText(raw.low)} to ${yText(raw.high)})` : '');
  const xText = ([{raw}]) => `${chart.xLabel} ${categories[raw.x] ?? plainNumber(raw.x)}`;
  const datasets = series.map((one, index) => ({
                                label: one.name,
                                hidden: hidden.has(one.name),
                                data: pointsOf(one),
                                borderColor: colours[index],
                                backgroundColor: colours[index],
                                borderWidth: series.length > 12 ? 1.25 : 2,
                                pointRadius: discrete || one.x.length === 1 ? 3 : 0,
                                showLine: categories.length === 0,
                                clip: 6,
                              }));
  return {
    type: 'line',
    data: {datasets},
    plugins: [intervals(discrete)],
    options: {
      interaction: {mode: 'nearest', intersect: false},
      scales: {
        x: xAxis(chart),
        y: axis(yLabel, {
          suggestedMin: isShare ? Math.max(Math.min(lowest, highest - 0.05), 0) : lowest,
          min: lowest <= 0 && series.every(({y}) => y.every((value) => value >= 0)) ? 0 : undefined,
          suggestedMax: highest,
          max: isShare && highest > 0.98 ? 1 : undefined,
          ticks: {callback: yText, maxTicksLimit: 8},
        }),
      },
      plugins: {
        legend: {
          display: !hasKey && series.length > 1 && series.length <= 12,
          position: 'bottom',
          labels: {boxWidth: 14, boxHeight: 3}
        },
        tooltip: {callbacks: {title: xText, label: describe}},
      },
    },
  };
}

/** One key for charts that have the same series. A click hides a series in all of them. */
function sharedKey(names, plots, hidden) {
  const colours = seriesColours(names.length);
  return box('key', ...names.map((name, index) => {
    const tick = element('input', {type: 'checkbox', checked: true});
    tick.style.accentColor = colours[index];
    tick.onchange = () => {
      tick.checked ? hidden.delete(name) : hidden.add(name);
      for (const {chart} of plots) tick.checked ? chart?.show(index) : chart?.hide(index);
    };
    return element('label', {}, tick, name);
  }));
}

function drawCharts({charts}) {
  const names = charts[0]?.series.map(({name}) => name) ?? [];
  const hasKey = charts.length > 1 && names.length > 1 && names.length <= 48 &&
      charts.every(({series}) => series.length === names.length && series.every(({name}, at) => name === names[at]));
  const hidden = new Set();
  const plots = [];
  const figures = charts.map((chart) => {
    const {series, yLabel, xLabel} = chart;
    const title = `${capitalised(yLabel)} by ${xLabel}`;
    const many = !hasKey && series.length > 12 ? 'point at a line for its setting' : '';
    plots.push(plot(title, () => chartConfiguration(chart, hidden, hasKey)));
    return card(title, series.length === 1 && chart.discrete ? series[0].name : many, plots.at(-1));
  });
  return box(
      '', hasKey ? sharedKey(names, plots, hidden) : null,
      box(charts.length === 3 || charts.length > 4 ? 'grid narrow' : 'grid', ...figures));
}
