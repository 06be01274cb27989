// What the whole board says: in the tab's title and icon, and above the rows.

import { byId, html, say, svg } from './dom.js';
import { clock, duration, matches, plain } from './words.js';

/** @typedef {import('./api.js').Board} Board */

/** @type {(agent: import('./api.js').Agent) => boolean} */
const needsPerson = ({ words }) => words.needs_person;

/** @type {(board: Board) => boolean} Whether every machine answers, and all could be read. */
const isKnown = ({ problems, warnings, machines }) => problems.length === 0 && warnings.length === 0 && machines.every(({ state }) => state === 'connected');

/**
 * Counts who needs the person in the tab's title and icon. With no fleet, they say that nothing is known.
 * @param {Board | null} fleet
 */
export function showInTab(fleet) {
  const count = fleet?.agents.filter(needsPerson).length;
  const isWhole = fleet !== null && isKnown(fleet);
  const title = `${count === undefined ? 'Not connected · ' : count > 0 ? `(${count}${isWhole ? '' : '?'}) ` : isWhole ? '' : '(?) '}Agents · mow`;
  if (title === document.title && byId('icon').getAttribute('href') !== 'data:,') return;
  document.title = title;
  const [fill, text] = count ? ['#b3400c', Math.min(count, 99)] : isWhole ? ['#17694a', '✓'] : ['#666', '?'];
  const label = svg('text', { x: 16, y: 24, fill: '#fff', 'text-anchor': 'middle', 'font-family': 'sans-serif', 'font-size': 22, 'font-weight': 700 }, text);
  const icon = svg('svg', { viewBox: '0 0 32 32' }, svg('rect', { width: 32, height: 32, rx: 7, fill }), label);
  byId('icon').setAttribute('href', `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(icon))}`);
}

/** @type {(id: string, items: [tone: string, text: string][]) => void} */
function fill(id, items) {
  const list = byId(id);
  const text = items.map(([, own]) => plain(own));
  if (list.textContent !== text.join('')) list.replaceChildren(...items.map(([tone], index) => html('li', { 'data-tone': tone }, text[index])));
}

/**
 * @param {Board} board
 * @param {string} filter
 * @param {boolean} isLive
 */
export function showSummary(board, filter, isLive) {
  const { agents, limits, machines, problems, paused, warnings, now } = board;
  const needy = agents.filter(needsPerson).length;
  const isWhole = isLive && isKnown(board);
  const hidden = agents.filter((agent) => !matches(agent, filter));
  const waiting = hidden.filter(({ state, muted }) => state === 'waiting' && !muted).length;
  say('hidden', hidden.length > 0 ? `${hidden.length} hidden${waiting > 0 ? `, ${waiting} waiting` : ''}` : '', waiting > 0 ? 'warn' : '');
  const calm = agents.length === 0 ? 'No agents are running' : 'Nobody needs you';
  say('verdict', needy > 0 ? `${needy} ${needy === 1 ? 'agent needs' : 'agents need'} you` : `${calm}${isWhole ? '' : ', as far as is known'}`);
  /** @type {(number | string)[][]} */
  const counts = [...new Set(agents.map(({ state }) => state))].map((state) => [agents.filter((agent) => agent.state === state && !agent.muted).length, state]);
  counts.push([agents.filter(({ muted }) => muted).length, 'muted']);
  const cost = agents.reduce((sum, agent) => sum + (agent.cost_usd ?? 0), 0);
  say('counts', [...counts.filter(([count]) => count).map((pair) => pair.join(' ')), ...(cost > 0 ? [`$${cost.toFixed(2)}`] : [])].join(' · '));
  byId('empty').hidden = agents.length > 0;

  /** @type {[tone: string, text: string][]} */
  const pause = paused ? [['warn', `Alerts are paused${paused.until ? ` until ${clock(paused.until)}` : ''}. mow alerts resume ends that`]] : [];
  fill('problems', [...problems.map(({ text, fix }) => /** @type {[string, string]} */ (['bad', `${text}. ${fix}`])), ...pause]);
  fill('warnings', warnings.map((warning) => ['bad', warning]));
  const fullest = limits.filter((limit) => !limits.some((other) => other.host === limit.host && other.used_percent > limit.used_percent));
  fill('limits', fullest.map(({ host, window: name, used_percent: used, resets_at: reset }) => [
    used >= 90 ? 'warn' : '',
    `${host}: ${used}% of the ${name.replaceAll('_', '-')} limit, resets in ${duration(Date.parse(reset) - Date.parse(now))}`,
  ]));
  fill('machines', machines.map(({ name, state, detail, heard }) => [
    state === 'unreachable' ? 'bad' : '',
    !isLive ? `Nothing is known of ${name} now` : `${name} is ${state}${state === 'unreachable' && heard ? ` since ${clock(heard)}` : ''}${detail ? `: ${detail}` : ''}`,
  ]));
}
