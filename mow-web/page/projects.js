// The left column. Buttons are kept across redraws, so that the keyboard's focus stays where it is.

import { byId, html, number } from './dom.js';

/** @import { Project } from './api.d.ts' */

const list = byId('project-list');
const select = /** @type {HTMLSelectElement} */ (byId('project-select'));
const ARROWS = { down: ' ↓', up: ' ↑', unchanged: '' };

/** @param {(id: string) => void} choose */
export function onProjectChosen(choose) {
  select.addEventListener('change', () => choose(select.value));
  list.addEventListener('click', ({ target }) => {
    const button = target instanceof Element && target.closest('button');
    if (button) choose(button.value);
  });
  list.addEventListener('keydown', (event) => {
    const buttons = [...list.querySelectorAll('button')];
    const at = buttons.findIndex((button) => button === event.target);
    const next = { ArrowDown: buttons[at + 1], ArrowUp: buttons[at - 1], Home: buttons[0], End: buttons.at(-1) }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

/**
 * @param {Project[]} projects
 * @returns {string[]} their names, numbered where two are the same
 */
function labels(projects) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return projects.map(({ name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return seen.get(name) === 1 ? name : `${name} (${seen.get(name)})`;
  });
}

/**
 * @param {Project} project
 * @param {string} label
 * @param {string} days
 */
function contents(project, label, days) {
  const { revise_percent: percent, change, too_few: tooFew } = project.windows[days];
  const trend = change && !tooFew ? change : 'unchanged';
  const rate = percent === null ? '' : `${percent}%${ARROWS[trend]}`;
  const badges = Object.entries(project.verdicts).map(([verdict, count]) =>
    html('span', { class: `badge ${verdict.toLowerCase()}` }, html('b', {}, number(count)), ` ${verdict} `),
  );
  return [
    html('span', { class: 'name' }, label),
    html('span', { class: 'rate', 'data-tone': trend }, ` ${rate} `),
    html('span', { class: 'badges' }, ...badges),
  ];
}

/**
 * @param {Project[]} projects
 * @param {Project} chosen
 * @param {string} days
 */
export function showProjects(projects, chosen, days) {
  const focused = document.activeElement;
  const kept = new Map([...list.querySelectorAll('button')].map((button) => [button.value, button]));
  const names = labels(projects);
  const buttons = projects.map((project, index) => {
    const button = kept.get(project.id) ?? html('button', { type: 'button', value: project.id });
    button.replaceChildren(...contents(project, names[index], days));
    button.ariaCurrent = project === chosen ? 'true' : null;
    return button;
  });

  const listing = JSON.stringify([names, projects.map(({ id }) => id)]);
  if (list.dataset.listing !== listing) {
    list.dataset.listing = listing;
    list.replaceChildren(...buttons.map((button) => html('li', {}, button)));
    select.replaceChildren(...projects.map(({ id }, index) => html('option', { value: id }, names[index])));
    buttons.find((button) => button === focused)?.focus();
  }
  select.value = chosen.id;
}
