// Animates the pictures of ant/pictures.hpp. Every step was worked out beforehand, by the rules that scored the ant.

const ACTIONS = ['turns right', 'turns left', 'moves forward', 'waits'];
const FORWARD = 2;
const ATE = 4;
const CLOSE_UP = 48;  // cells across

/** Shows a path's first pieces. */
function growingPath(path) {
  const pieces = path.getAttribute('d').split(' ');
  return (count) => path.setAttribute('d', pieces.slice(0, count + 1).join(''));
}

function runningCount(values, counts) {
  let count = 0;
  return values.map((value) => count += counts(value) ? 1 : 0);
}

/** Puts the walk into `holder`. Returns a function that shows a step and gives the score by then. */
function stageWalk(holder, {svg, width, height, poses, deeds}) {
  const root = picture(svg);
  holder.replaceChildren(root);
  const [track, eaten] = ['.track', '.eaten'].map((name) => growingPath(root.querySelector(name)));
  const moves = runningCount(deeds, (deed) => deed % ATE === FORWARD);
  const meals = runningCount(deeds, (deed) => deed >= ATE);
  const around = (at, side) => Math.max(Math.min(at - CLOSE_UP / 2, side - CLOSE_UP), 0);
  return (step, follow) => {
    const cell = poses[step] >> 2;
    const [x, y] = [cell % width, Math.floor(cell / width)];
    track(moves[step]);
    eaten(meals[step]);
    root.querySelector('.ant').setAttribute('transform', `translate(${x}.5 ${y}.5) rotate(${90 * (poses[step] & 3)})`);
    const closeUp = [around(x, width), around(y, height), Math.min(width, CLOSE_UP), Math.min(height, CLOSE_UP)];
    const view = follow ? closeUp : [0, 0, width, height];
    root.setAttribute('viewBox', view.join(' '));
    root.style.aspectRatio = `${view[2]} / ${view[3]}`;
    return meals[step];
  };
}

/** Lights the cells that fire, and dims the links of the others. Before the first step nothing is dimmed. */
function lightCircuit(circuit, digits) {
  for (const part of circuit.querySelectorAll('[data-cell]')) {
    const cell = Number(part.dataset.cell);
    const fires = (parseInt(digits[cell >> 2] ?? '0', 16) >> (cell & 3) & 1) === 1;
    part.classList.toggle('firing', fires);
    part.classList.toggle('resting', !fires && digits !== '');
  }
}

function drawReplay({circuit: circuitSvg, walks}) {
  const circuit = picture(circuitSvg);
  const field = box('');
  const note = element('p', {className: 'note'});
  const status = element('output');
  const step = slider('step', show);
  const button = element('button', {onclick: () => timer ? pause() : play()}, 'Play');
  const follow = element('input', {type: 'checkbox', onchange: () => show(step.valueAsNumber)});
  const followLabel = element('label', {}, follow, ' follow the ant');
  const rates = [10, 3, 50, 500];
  let rate = rates[0];
  let walk;
  let showWalk;
  let timer = null;

  function show(at) {
    step.value = at;
    const score = showWalk(at, follow.checked);
    lightCircuit(circuit, walk.firing[at]);
    const deed = at === 0 ? 'starts' : walk.deeds[at] >= ATE ? 'eats' : ACTIONS[walk.deeds[at]];
    status.value = `step ${at} of ${step.max} · ${score} eaten · ${deed}`;
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    button.textContent = 'Play';
  }

  function advance() {
    const stride = Math.ceil(rate / 50);
    timer = setTimeout(advance, 1000 * stride / rate);
    show(Math.min(step.valueAsNumber + stride, step.max));
    if (step.value === step.max) pause();
  }

  function play() {
    if (step.value === step.max) show(0);
    button.textContent = 'Pause';
    timer = setTimeout(advance, 1000 / rate);
  }

  function showTrail(index) {
    pause();
    walk = walks[index];
    showWalk = stageWalk(field, walk);
    note.textContent = walk.note;
    const side = Math.max(walk.width, walk.height);
    followLabel.hidden = side <= CLOSE_UP;
    follow.checked = side > 128;
    step.max = walk.poses.length - 1;
    show(walk.poses.length - 1);
  }

  showTrail(0);
  const speed = chooser('speed', rates.map((each) => `${each} steps a second`), (index) => rate = rates[index]);
  const trail = chooser('trail', walks.map(({name}) => shortened(name, 40)), showTrail);
  return box(
      'card replay', box('controls', button, step, status, speed, trail, followLabel),
      box('grid', field, box('', circuit)), note);
}
