// The board's keys, on the page. The row with the focus is the one under the cursor.

import { ACTIONS, dismissFinished } from './actions.js';
import { byId } from './dom.js';
import { shownRows } from './rows.js';

/** @param {KeyboardEvent} event */
function pressInFilter({ key }) {
  if (key === 'Enter') shownRows()[0]?.focus();
}

/** @type {(key: string) => boolean} It returns whether the key means anything. */
function press(key) {
  const rows = shownRows();
  const place = rows.findIndex((row) => row.node.contains(document.activeElement));
  const row = rows[place];
  /** @type {Record<string, () => unknown>} */
  const commands = {
    j: () => rows[place + 1]?.focus(),
    k: () => rows[Math.max(0, place - 1)]?.focus(),
    g: () => rows[0]?.focus(),
    G: () => rows.at(-1)?.focus(),
    D: dismissFinished,
    '/': () => byId('filter').focus(),
    '?': () => byId('keys').toggleAttribute('open') && byId('keys').scrollIntoView(),
    Escape: () => row?.close(),
  };
  if (Object.hasOwn(commands, key)) commands[key]();
  else if (!row || !Object.hasOwn(ACTIONS, key)) return false;
  else if (row.isListed && ACTIONS[key].applies(row.agent)) ACTIONS[key].run(row.agent);
  return true;
}

export function listenForKeys() {
  addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target === byId('filter')) pressInFilter(event);
    else if (press(event.key)) event.preventDefault();
  });
}
