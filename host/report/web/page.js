// Builds the page from the sections that page.hpp describes.

function drawTiles({tiles, small}) {
  const tile = ({label, value, detail}) =>
      box(!small                ? 'tile card' :
              value.length > 40 ? 'tile long' :
                                  'tile',
          element('span', {}, label), element('b', {}, value), element('small', {}, detail));
  return box(small ? 'tiles small card' : 'tiles', ...tiles.map(tile));
}

function drawTable({heading, rows, verdicts}) {
  const row = (tag, cells) => element(
      'tr', {className: verdicts && cells.at(-1) === 'holds' ? 'holds' : ''},
      ...cells.map((cell) => element(tag, {}, cell)));
  const table = element('table', {}, row('th', heading), ...rows.map((cells) => row('td', cells)));
  return box(verdicts ? 'card verdicts' : 'card scroll', table);
}

const DRAW = {
  tiles: drawTiles,
  table: drawTable,
  charts: drawCharts,
  histograms: drawHistograms,
  replay: drawReplay,
  confusions: drawConfusions,
  programs: drawPrograms,
  examples: drawExamples,
};

function drawPage() {
  for (const chart of Object.values(Chart.instances)) chart.destroy();
  styleCharts();
  const links = [];
  const sections = JSON.parse(document.getElementById('sections').textContent).map(({title, note, minor, block}) => {
    const section = element(
        'section', {}, element(minor ? 'h3' : 'h2', {}, title), element('p', {className: 'note'}, note),
        DRAW[block.kind](block));
    // Inside a notebook's frame, following a link would load the notebook instead.
    const onclick = (event) => {
      event.preventDefault();
      section.scrollIntoView({behavior: 'smooth'});
    };
    if (!minor) links.push(element('a', {href: '#', onclick}, title));
    return section;
  });
  document.querySelector('nav').replaceChildren(...links);
  document.querySelector('main').replaceChildren(...sections);
}

drawPage();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawPage);
