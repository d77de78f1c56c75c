// Elements, colours and controls. Text only ever enters the page as a text node, so a label cannot become markup.
'use strict';

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null));
  return node;
}

const box = (className, ...children) => element('div', {className}, ...children);

const card = (title, detail, ...children) =>
    element('figure', {className: 'card'}, element('figcaption', {}, title, element('small', {}, detail)), ...children);

/** For the pictures that evopulse drew, which hold users' text escaped. */
const picture = (svg) => document.adoptNode(new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement);

/** Null if there is nothing to choose. */
function chooser(label, names, choose) {
  if (names.length < 2) return null;
  const select = element('select', {ariaLabel: label, onchange: () => choose(select.selectedIndex)});
  select.append(...names.map((name) => element('option', {}, name)));
  return select;
}

function slider(label, move) {
  const input = element('input', {type: 'range', min: 0, ariaLabel: label, oninput: () => move(input.valueAsNumber)});
  return input;
}

/** Calls `draw` once, when the node is about to come into view. */
function whenNear(node, draw) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    draw();
  }, {rootMargin: '2000px'});
  observer.observe(node);
}

const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const faded = (colour, alpha) => Chart.helpers.color(colour).alpha(alpha).rgbString();

/** The colour at `share` of the way along evenly spaced stops, as [red, green, blue]. */
function blend(stops, share) {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const index = Math.min(Math.floor(place), stops.length - 2);
  const part = (stop, at) => parseInt(stops[stop].slice(at, at + 2), 16);
  return [1, 3, 5].map((at) => Math.round(part(index, at) + (part(index + 1, at) - part(index, at)) * (place - index)));
}

/** Distinct colours for a few series, and steps along viridis for many. */
function seriesColours(count) {
  const distinct = theme('series').split(' ');
  if (count <= distinct.length) return distinct;
  const viridis = ['#6a3d9f', '#3b62a0', '#21918c', '#5ec962', '#dcc900'];
  return Array.from({length: count}, (_, index) => `rgb(${blend(viridis, index / (count - 1))})`);
}

function colourScale(stops, low, high) {
  const scale = box('scale');
  scale.style.background = `linear-gradient(to right, ${stops})`;
  return [element('small', {}, low), scale, element('small', {}, high)];
}

const plainNumber = (number) =>
    number.toLocaleString('en', {maximumSignificantDigits: Number.isInteger(number) ? 15 : 4});
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const shortened = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;
