// Points to the requests and failures that have come outside the view.

import { requestKeys } from './details.js';
import { byId, say } from './dom.js';

/** @typedef {import('./row.js').Row} Row */

/** A row whose top is nearer than this to the bottom of the view cannot be read. */
const LINE_PIXELS = 40;

/** @type {WeakMap<Row, string>} What each row needed the person for, when it was last in view. */
const seen = new WeakMap();

/** @param {Row[]} rows */
export function pointToUnseen(rows) {
  const unseen = [];
  for (const row of rows.filter(({ agent, isListed }) => isListed && agent.words.needs_person && agent.state !== 'idle')) {
    const cause = `${row.agent.state} ${requestKeys(row.agent)}`;
    const { top } = row.node.getBoundingClientRect();
    if (top >= -1 && top < innerHeight - LINE_PIXELS) seen.set(row, cause);
    else if (seen.get(row) !== cause) unseen.push(row);
  }
  const [button, first] = [byId('unseen'), unseen[0]];
  button.hidden = !first;
  if (!first) return;
  const who = unseen.length === 1 ? `${first.agent.words.label} needs` : `${unseen.length} more agents need`;
  say('unseen', `${first.node.getBoundingClientRect().top < 0 ? '↑' : '↓'} ${who} you`);
  button.onclick = () => first.focus();
}
