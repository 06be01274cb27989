// The left column. Buttons are kept across redraws, so that the keyboard's focus stays where it is.

import { rate } from './chart.js';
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
    const [after, before] = [buttons[at + 1], buttons[at - 1]];
    const next = { ArrowDown: after, ArrowRight: after, ArrowUp: before, ArrowLeft: before, Home: buttons[0], End: buttons.at(-1) }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  list.addEventListener('focusin', ({ target }) => makeTheStop(target));
}

/**
 * The whole list is one stop for the Tab key, and the arrows move within it.
 * @param {EventTarget | null} stop
 */
function makeTheStop(stop) {
  for (const button of list.querySelectorAll('button')) button.tabIndex = button === stop ? 0 : -1;
}

/**
 * @param {Project} project
 * @param {string} days
 */
function contents(project, days) {
  const { revise_percent: percent, verdicts, change, too_few: tooFew } = project.windows[days];
  const trend = change && !tooFew ? change : 'unchanged';
  const shown = percent === null ? '' : rate(percent, verdicts) + ARROWS[trend];
  const badges = Object.entries(project.verdicts).map(([verdict, count]) =>
    html('span', { class: `badge ${verdict.toLowerCase()}` }, html('b', {}, number(count)), ` ${verdict} `),
  );
  return [
    html('span', { class: 'name' }, project.label),
    html('span', { class: 'rate', 'data-tone': trend }, ` ${shown} `),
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
  const names = projects.map(({ label }) => label);
  const buttons = projects.map((project) => {
    const button = kept.get(project.id) ?? html('button', { type: 'button', value: project.id });
    button.replaceChildren(...contents(project, days));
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
  makeTheStop(buttons.find((button) => button === focused) ?? buttons[projects.indexOf(chosen)]);
  select.value = chosen.id;
  if (list.dataset.chosen !== chosen.id) buttons[projects.indexOf(chosen)]?.scrollIntoView({ block: 'nearest' });
  list.dataset.chosen = chosen.id;
}
