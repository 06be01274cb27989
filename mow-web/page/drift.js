// How far the squad's agents have fallen behind its reference texts, the worst first.

import { byId, html, say } from './dom.js';

/** @import { Metrics, Pair } from './api.d.ts' */

const TONES = { SYNCED: 'approve', MODIFIED: 'plain', DRIFTED: 'revise', MISSING: 'block' };
const LISTED_LINES = 20;
const panel = byId('drift');
let shown = '';

/** @type {(status: keyof typeof TONES, text: string) => HTMLElement} */
const badge = (status, text) => html('span', { class: `badge ${TONES[status]}` }, text);

/** @type {(numbers: number[], file: string) => string} The server gives no file's text, since every user of the machine can read it. */
function differing(numbers, file) {
  const more = numbers.length > LISTED_LINES ? ` and ${numbers.length - LISTED_LINES} more` : '';
  return numbers.length > 0 ? `Only in ${file}: line${numbers.length > 1 ? 's' : ''} ${numbers.slice(0, LISTED_LINES).join(', ')}${more}.` : '';
}

/**
 * @param {Pair} pair
 * @param {boolean} isOpen
 */
function entry(pair, isOpen) {
  /** @type {[keyof typeof TONES, number][]} */
  const counts = [['MISSING', pair.missing], ['DRIFTED', pair.drifted], ['MODIFIED', pair.modified], ['SYNCED', pair.synced]];
  const badges = counts.filter(([, count]) => count > 0).map(([status, count]) => badge(status, `${count} ${status.toLowerCase()} `));
  const names = html('span', {}, html('b', {}, pair.agent), html('span', { class: 'note' }, ` against ${pair.canonical} `));
  const summary = html('summary', {}, names, html('span', { class: 'badges' }, ...badges), html('span', {}, html('span', { class: 'note' }, 'drift score '), html('strong', {}, pair.drift_score.toFixed(2))));
  const sections = pair.sections.map(({ section, status, similarity, lacking_lines: lacking = [], added_lines: added = [] }) => {
    const lines = [differing(lacking, `_shared/${pair.canonical}.md`), differing(added, `${pair.agent}.md`)].filter(Boolean).join(' ');
    const where = lines ? [html('span', { class: 'note lines' }, ` ${lines}`)] : [];
    return html('li', {}, html('span', {}, `${section} `), badge(status, status), html('span', { class: 'note' }, ` ${similarity}%`), ...where);
  });
  const advice = pair.drift_score > 0 ? [html('p', { class: 'note' }, `Paste from _shared/${pair.canonical}.md into ${pair.agent}.md. The command mow reviews drift prints the lines that differ.`)] : [];
  return html('details', { 'data-pair': `${pair.agent} ${pair.canonical}`, ...(isOpen && { open: '' }) }, summary, html('ul', {}, ...sections), ...advice);
}

/** @param {Metrics} reply */
export function showDrift({ drift, drift_error: error }) {
  if (shown === JSON.stringify([drift, error])) return;
  shown = JSON.stringify([drift, error]);
  const pairs = drift?.per_agent ?? [];
  const behind = pairs.filter((pair) => pair.drift_score > 0).length;
  say('drift-summary', pairs.length > 0 ? `${behind} of ${pairs.length} behind their references; under ${drift?.threshold}% alike is drifted` : '');
  const why = drift ? 'Nothing was compared: no reference in _shared has both a section and an agent.' : (error ?? 'No squad was found. Start the server with --agents and a folder that has _shared.');
  const before = [...panel.querySelectorAll('details')];
  const focused = before.find((pair) => pair.contains(document.activeElement))?.dataset.pair;
  const closed = new Set(before.filter((pair) => !pair.open && pair.dataset.behind).map((pair) => pair.dataset.pair));
  const opened = new Set(before.filter((pair) => pair.open).map((pair) => pair.dataset.pair));
  const entries = pairs.map((pair) => {
    const key = `${pair.agent} ${pair.canonical}`;
    const node = entry(pair, opened.has(key) || (pair.drift_score > 0 && !closed.has(key)));
    node.dataset.behind = pair.drift_score > 0 ? 'yes' : '';
    return node;
  });
  const notes = (drift?.notes ?? []).map((note) => html('p', { class: 'warning' }, `Warning: ${note}.`));
  panel.replaceChildren(...notes, ...(entries.length > 0 ? entries : [html('p', { class: 'note' }, why)]));
  entries.find((pair) => pair.dataset.pair === focused)?.querySelector('summary')?.focus();
}
