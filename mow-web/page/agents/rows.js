// The list of rows. One that the person is reading keeps its place in the list and on the screen, and the others move around it.

import { byId } from './dom.js';
import { isAiming, isHovered } from './pointer.js';
import { Row, noteSelection } from './row.js';
import { pointToUnseen } from './unseen.js';
import { matches } from './words.js';

/** @typedef {import('./api.js').Agent} Agent */

/** An agent is off the board for a moment between `/clear` and its next session, so only after this long has it ended. */
const CLEAR_MS = 2500;

/** @type {Row[]} In the order in which they show. */
let rows = [];
/** @type {Map<string, Agent>} */
let agentsById = new Map();
/** The blank space above the list, where the page cannot be scrolled up far enough to keep a row in place. */
let padding = 0;

/** @type {(id: string) => string} */
function nameOf(id) {
  const agent = agentsById.get(id);
  return agent ? agent.words.label : id;
}

/** @type {(row: Row) => boolean} */
function isInView(row) {
  const { top, bottom } = row.node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/**
 * Makes a change to the page, and then scrolls so that the row which the person is reading has not moved.
 * @param {() => void} change
 */
export function inPlace(change) {
  noteSelection();
  const read = rows.filter((row) => row.isHeld && isInView(row));
  const isInUse = (/** @type {Row} */ row) => row.node.contains(getSelection()?.anchorNode ?? null) || row.node.contains(document.activeElement);
  const row = read.find((it) => isHovered(it.node)) ?? read.find(isInUse) ?? read[0];
  // Where the pointer is on a row's line or its buttons, those stay. Else the text that is being read does.
  const sections = row && !row.node.querySelector('summary:hover, .actions:hover') ? row.sectionsInView : [];
  const tops = new Map([...sections, ...(row ? [row.node] : [])].map((node) => [node, node.getBoundingClientRect().top]));
  const list = byId('agents');
  // The page must not get shorter under the reader.
  document.body.style.minHeight = row ? `${scrollY + innerHeight}px` : '';
  change();
  const [anchor, before = 0] = [...tops].find(([node]) => node.isConnected && node.hasChildNodes()) ?? [];
  if (anchor) {
    const wanted = scrollY + anchor.getBoundingClientRect().top - before - padding;
    // A page scrolls by whole pixels, so the padding takes the fraction too.
    padding = Math.max(0, Math.ceil(wanted)) - wanted;
    list.style.paddingTop = `${padding}px`;
    document.body.style.minHeight = `${wanted + padding + innerHeight}px`;
    scrollTo({ top: Math.round(wanted + padding), behavior: 'instant' });
  } else if (!rows.some((it) => it.isHeld)) {
    padding = 0;
    list.style.paddingTop = '';
  }
  pointToUnseen(rows);
}

/** @type {(agent: Agent, earlier: Agent) => boolean} */
const continues = (agent, earlier) => agent.pid !== null && agent.pid === earlier.pid && agent.machine === earlier.machine && agent.host === earlier.host;

/**
 * @param {Agent[]} agents The most urgent first.
 * @param {string} filter
 */
export function showRows(agents, filter) {
  agentsById = new Map(agents.map((agent) => [agent.id, agent]));
  const byIdBefore = new Map(rows.map((row) => [row.agent.id, row]));
  const held = new Map(rows.flatMap((row, place) => (row.isHeld || (isAiming() && isInView(row)) ? [[row, place]] : [])));
  const orphans = new Set([...held.keys()].filter((row) => !agentsById.has(row.agent.id)));
  const isTyping = document.activeElement === byId('filter');

  /** @type {Row[]} */
  const wanted = [];
  const kept = new Set();
  for (const agent of agents) {
    const known = byIdBefore.get(agent.id) ?? [...orphans].find((row) => continues(agent, row.agent));
    const isHeld = known !== undefined && held.has(known);
    if (!matches(agent, filter) && (!isHeld || isTyping)) continue;
    const row = known ?? new Row(agent, { nameOf, inPlace });
    orphans.delete(row);
    // A row whose agent has changed is taken out first, so that its move does not move every row behind it.
    if (!isHeld && (row.agent.state !== agent.state || row.agent.since !== agent.since) && !row.node.contains(document.activeElement)) row.node.remove();
    row.show(agent);
    kept.add(row);
    if (!isHeld) wanted.push(row);
  }
  for (const row of orphans) {
    row.leave(Date.now() - row.listed >= CLEAR_MS);
    kept.add(row);
  }
  for (const [row, place] of held) if (kept.has(row)) wanted.splice(place, 0, row);
  for (const row of rows) if (!kept.has(row)) row.node.remove();
  rows = wanted;
  arrange(held);
}

/** @param {Map<Row, number>} held Moving one of these would end its selection, so the others are moved instead. */
function arrange(held) {
  const [list, focused] = [byId('agents'), document.activeElement];
  let next = list.firstChild;
  for (const row of rows) {
    if (row.node === next || held.has(row)) next = row.node.nextSibling;
    else list.insertBefore(row.node, next);
  }
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

export const shownRows = () => rows;

/** @param {string} id Opens this agent, and brings it into view. */
export function reveal(id) {
  const row = rows.find(({ agent }) => agent.id === id);
  if (!row) return;
  row.details.open = true;
  row.focus();
}

/** An agent's files may change while its row does not, so the open ones are asked about again. */
export function refreshOpenRows() {
  inPlace(() => rows.filter((row) => row.isOpen && isInView(row)).forEach((row) => row.refresh()));
}

/** Takes every row off the page. */
export function clearRows() {
  rows = [];
  byId('agents').replaceChildren();
}

/** @param {number} now The server's time. */
export function showAges(now) {
  noteSelection();
  for (const row of rows) row.showAge(now);
}

// A row that was left as it was for its selection catches up once that has gone.
document.addEventListener('selectionchange', () => getSelection()?.isCollapsed && inPlace(() => rows.forEach((row) => row.draw())));
addEventListener('scroll', () => pointToUnseen(rows), { passive: true });
